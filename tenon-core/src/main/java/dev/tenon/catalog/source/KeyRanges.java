package dev.tenon.catalog.source;

import dev.tenon.catalog.layout.Tablet;
import dev.tenon.type.ValueRange;
import dev.tenon.vector.Batch;

/**
 * Ascending, disjoint key ranges to look up in some tablets of an index. Range {@code i} runs from row {@code i} of
 * {@code low} through row {@code i} of {@code high}; both are inclusive, and may be prefixes of the key.
 *
 * @param firstMatchOnly whether a reader may stop at the first row of each range, as for a semi join
 */
public record KeyRanges(Tablet tablets, Batch low, Batch high, boolean firstMatchOnly) implements Split {
    @Override
    public long rowCount() {
        return low.size();
    }

    @Override
    public ValueRange range(int field) {
        return ValueRange.UNKNOWN;
    }
}
