/** Scalar, aggregate and window functions: their names, their types and their kernels. */
@NullMarked
package dev.tenon.function;

import org.jspecify.annotations.NullMarked;
