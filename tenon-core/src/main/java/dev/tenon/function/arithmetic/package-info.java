/** Arithmetic kernels for integers, decimals and floating-point numbers. */
@NullMarked
package dev.tenon.function.arithmetic;

import org.jspecify.annotations.NullMarked;
