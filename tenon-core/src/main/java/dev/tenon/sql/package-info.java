/**
 * Parses SQL text into a syntax tree, without resolving any name. {@link dev.tenon.sql.SqlParser} is the entry point.
 */
@NullMarked
package dev.tenon.sql;

import org.jspecify.annotations.NullMarked;
