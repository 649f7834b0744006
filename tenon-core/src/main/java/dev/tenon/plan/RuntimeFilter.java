package dev.tenon.plan;

import dev.tenon.expression.Column;
import java.io.Serializable;

/**
 * One end of a filter made from the build keys of a hash join. At the join, {@code column} is a build key; at a scan, it
 * is a column of the same type, or of a narrower integer type, whose rows may be dropped when they are NULL or not among those keys.
 */
public record RuntimeFilter(int id, Column column) implements Serializable {}
