/** Solves the arithmetic in a join condition for one side, so that a hash or range join can search it. */
@NullMarked
package dev.tenon.optimize.solve;

import org.jspecify.annotations.NullMarked;
