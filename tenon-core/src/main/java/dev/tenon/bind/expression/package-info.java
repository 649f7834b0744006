/** Binds scalar expressions: resolves column names within a query block, and applies the typing rules. A subquery is handed back to
 * {@code bind.query}, as SQL nests the two in each other. */
@NullMarked
package dev.tenon.bind.expression;

import org.jspecify.annotations.NullMarked;
