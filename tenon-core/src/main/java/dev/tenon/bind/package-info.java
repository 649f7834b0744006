/**
 * Syntax tree to logical plan: resolves names, gives types, and turns subqueries into dependent joins. {@link
 * dev.tenon.bind.Binder} is the way in, and {@code SelectBinder} shows the plan of one SELECT.
 */
@NullMarked
package dev.tenon.bind;

import org.jspecify.annotations.NullMarked;
