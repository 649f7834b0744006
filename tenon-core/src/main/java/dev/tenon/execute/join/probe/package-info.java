/** Probing: applies the residual condition and the join kind to the pairs that an algorithm finds. */
@NullMarked
package dev.tenon.execute.join.probe;

import org.jspecify.annotations.NullMarked;
