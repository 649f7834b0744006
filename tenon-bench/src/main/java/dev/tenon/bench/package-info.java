/** Times Tenon beside DuckDB, through JDBC alone, and checks that their answers agree. */
@NullMarked
package dev.tenon.bench;

import org.jspecify.annotations.NullMarked;
