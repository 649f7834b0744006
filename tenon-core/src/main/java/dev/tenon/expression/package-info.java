/**
 * Typed expression trees, their rewrites, and their vectorized evaluation.
 *
 * <p>{@link dev.tenon.expression.TypedExpressions} builds them. Operators evaluate them through a {@link dev.tenon.expression.Projector},
 * which computes columns, or a {@link dev.tenon.expression.Selector}, which selects rows.
 */
@NullMarked
package dev.tenon.expression;

import org.jspecify.annotations.NullMarked;
