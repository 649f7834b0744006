package dev.tenon.plan;

import dev.tenon.catalog.Index;
import dev.tenon.expression.Column;
import dev.tenon.plan.physical.PhysicalValues;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The index lookup for each outer row. It may return rows that do not match, so the caller tests them again. An outer
 * column may have a wider integer type than its field.
 *
 * @param keys at most one for each field, and at most one that is null-aware. Keys outside the index prefix still
 *     select the tablet to search.
 * @param low with {@code high}, inclusive bounds on the field after that prefix
 * @param firstMatchOnly whether the lookup may stop at the first row with a key
 * @param maxOuterRows with more outer rows than this, far more than estimated, one hash join is cheaper
 */
public record IndexProbe(
        Index index,
        List<Key> keys,
        @Nullable Column low,
        @Nullable Column high,
        boolean firstMatchOnly,
        long maxOuterRows)
        implements Serializable {
    public record Key(int field, Column value, JoinKey.NullRule nulls) implements Serializable {}

    /** The lookup of an index scan, whose outer rows are constants. */
    public record OfConstants(IndexProbe probe, PhysicalValues keys) implements Serializable {}
}
