/**
 * Turns a syntax tree into a bound statement: resolves names, assigns types, and plans subqueries as dependent joins.
 * {@link dev.tenon.bind.Binder} is the entry point, and this package binds DDL and DML. The subpackages, from the top:
 *
 * <ul>
 * <li>{@code query}: queries, FROM clauses and CTEs; {@code SelectBinder} shows the plan of one SELECT
 * <li>{@code expression}: scalar expressions and name resolution
 * <li>{@code inference}: the check of types inferred for text files, which runs after binding
 * <li>{@code planner}: plan nodes for subqueries, aggregation and windows
 * <li>{@code context}: the state of one statement
 * <li>{@code scope}: bound relations and their column names
 * </ul>
 */
@NullMarked
package dev.tenon.bind;

import org.jspecify.annotations.NullMarked;
