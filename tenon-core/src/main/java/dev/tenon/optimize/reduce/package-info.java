/**
 * Keeps joins from making pairs that the result does not need: eager aggregation and semi-join reduction. Both look at the
 * cheapest ordinary join tree, and rewrite it as another logical plan.
 */
@NullMarked
package dev.tenon.optimize.reduce;

import org.jspecify.annotations.NullMarked;
