/** Casts, and the rules of implicit coercion. */
@NullMarked
package dev.tenon.function.cast;

import org.jspecify.annotations.NullMarked;
