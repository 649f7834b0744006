/** Binds queries to logical plans: SELECT, FROM, joins, VALUES, set operations and CTEs. */
@NullMarked
package dev.tenon.bind.query;

import org.jspecify.annotations.NullMarked;
