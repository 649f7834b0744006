/** The JDBC driver for {@code jdbc:tenon:} URLs: a thin layer over {@link dev.tenon.session}. */
@NullMarked
package dev.tenon.jdbc;

import org.jspecify.annotations.NullMarked;
