/** SQL text to syntax tree. {@link dev.tenon.sql.SqlParser} is the way in; nothing here knows what a name means. */
@NullMarked
package dev.tenon.sql;

import org.jspecify.annotations.NullMarked;
