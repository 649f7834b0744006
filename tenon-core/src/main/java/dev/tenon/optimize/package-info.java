/** Turns a logical plan into a physical one. {@link dev.tenon.optimize.Optimizer} lists the steps. */
@NullMarked
package dev.tenon.optimize;

import org.jspecify.annotations.NullMarked;
