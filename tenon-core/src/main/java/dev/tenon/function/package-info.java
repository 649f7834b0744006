/**
 * Scalar, aggregate and window functions: their names, signatures and vectorized kernels.
 *
 * <p>A {@link dev.tenon.function.FunctionDefinition} lists a scalar function's overloads. Binding resolves one to a {@link
 * dev.tenon.function.ScalarFunction}, which creates a {@link dev.tenon.function.Kernel} for each thread. Each subpackage uses only those
 * before it: {@code text}, {@code arithmetic}, {@code datetime}, {@code cast}, {@code scalar}.
 */
@NullMarked
package dev.tenon.function;

import org.jspecify.annotations.NullMarked;
