/** The interface between a session and the backend that runs its plans. */
@NullMarked
package dev.tenon.backend;

import org.jspecify.annotations.NullMarked;
