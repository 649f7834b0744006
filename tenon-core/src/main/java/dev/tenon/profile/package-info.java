/** The counters of a run. */
@NullMarked
package dev.tenon.profile;

import org.jspecify.annotations.NullMarked;
