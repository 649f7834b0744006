/**
 * Attached databases, read through JDBC.
 *
 * <p>One rule keeps the server's collation, padding and rounding out of the results: a pushed-down condition selects a
 * superset of the wanted rows, and Tenon evaluates the original condition again on every row that it receives.
 */
@NullMarked
package dev.tenon.remote;

import org.jspecify.annotations.NullMarked;
