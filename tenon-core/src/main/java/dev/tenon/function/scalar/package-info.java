/** The definitions and kernels of the built-in scalar functions and operators. */
@NullMarked
package dev.tenon.function.scalar;

import org.jspecify.annotations.NullMarked;
