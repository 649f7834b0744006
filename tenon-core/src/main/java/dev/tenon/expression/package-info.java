/** Typed expression trees, and their evaluation over batches. */
@NullMarked
package dev.tenon.expression;

import org.jspecify.annotations.NullMarked;
