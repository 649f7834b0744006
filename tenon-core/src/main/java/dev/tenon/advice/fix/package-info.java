/** Writes the SQL that mends a query. */
@NullMarked
package dev.tenon.advice.fix;

import org.jspecify.annotations.NullMarked;
