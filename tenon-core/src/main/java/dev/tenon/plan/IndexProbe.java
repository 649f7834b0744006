package dev.tenon.plan;

import dev.tenon.catalog.Index;
import dev.tenon.expression.Column;
import dev.tenon.plan.physical.PhysicalValues;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is looked up in an index for each outer row. The rows found include every partner, and whoever asked tests them
 * again. An outer column may be of a wider integer type than its field.
 *
 * @param keys at most one for each field. Those that follow no prefix of the index still say which tablet to search. At
 *     most one is null-aware.
 * @param low with {@code high}, inclusive bounds on the field after that prefix
 * @param oneIsEnough whether any one row with a key settles the outer rows that have it
 * @param maxOuterRows with more than this, far more than were expected, it is cheaper to scan the table
 */
public record IndexProbe(
        Index index,
        List<Key> keys,
        @Nullable Column low,
        @Nullable Column high,
        boolean oneIsEnough,
        long maxOuterRows)
        implements Serializable {
    public record Key(int field, Column value, JoinKey.NullRule nulls) implements Serializable {}

    /** For a scan, whose outer rows are constants. */
    public record OfConstants(IndexProbe probe, PhysicalValues keys) implements Serializable {}
}
