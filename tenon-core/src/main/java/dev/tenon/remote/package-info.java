/**
 * Tables of other databases, read through JDBC.
 *
 * <p>One rule keeps the server's collation, padding and rounding out of the answers: what is sent asks for at least the
 * rows that are wanted, and Tenon tests every row that comes back again.
 */
@NullMarked
package dev.tenon.remote;

import org.jspecify.annotations.NullMarked;
