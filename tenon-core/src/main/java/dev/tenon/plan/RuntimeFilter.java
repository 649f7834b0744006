package dev.tenon.plan;

import dev.tenon.expression.Column;
import java.io.Serializable;

/**
 * The producer or a consumer of a runtime filter. At the join, {@code column} is the build key that the filter is built
 * from. At a scan, it is a column of the same type or a narrower integer type, and a row may be dropped if its value is
 * NULL or not among the build keys.
 */
public record RuntimeFilter(int id, Column column) implements Serializable {}
