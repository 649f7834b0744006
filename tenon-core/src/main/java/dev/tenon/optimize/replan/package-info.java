/** Turns what is left of a running plan back into a logical one, for re-planning. */
@NullMarked
package dev.tenon.optimize.replan;

import org.jspecify.annotations.NullMarked;
