/** The optimizer: turns a logical plan into a physical one. {@link dev.tenon.optimize.Optimizer} runs the rules. */
@NullMarked
package dev.tenon.optimize;

import org.jspecify.annotations.NullMarked;
