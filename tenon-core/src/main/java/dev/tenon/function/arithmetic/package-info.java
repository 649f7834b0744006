/** Arithmetic kernels for integers, decimals, floats, intervals and dates. */
@NullMarked
package dev.tenon.function.arithmetic;

import org.jspecify.annotations.NullMarked;
