/** What a session needs of whatever runs its plans. */
@NullMarked
package dev.tenon.backend;

import org.jspecify.annotations.NullMarked;
