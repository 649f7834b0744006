/** The cost model, and the choice of algorithm, build side and index that follows from it. */
@NullMarked
package dev.tenon.optimize.join.cost;

import org.jspecify.annotations.NullMarked;
