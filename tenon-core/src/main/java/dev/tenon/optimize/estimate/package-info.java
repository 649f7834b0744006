/** Guesses how many rows and values each step of a plan gives. No result depends on them. */
@NullMarked
package dev.tenon.optimize.estimate;

import org.jspecify.annotations.NullMarked;
