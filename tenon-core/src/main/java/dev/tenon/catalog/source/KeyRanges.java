package dev.tenon.catalog.source;

import dev.tenon.catalog.layout.Tablet;
import dev.tenon.type.ValueRange;
import dev.tenon.vector.Batch;

/**
 * Ranges of the keys of an index, ascending and apart, to be sought in some tablets. A range has the keys from those that
 * start as its row of {@code low} does through those that start as its row of {@code high} does.
 *
 * @param oneIsEnough whether a reader may give just one row of each range
 */
public record KeyRanges(Tablet tablets, Batch low, Batch high, boolean oneIsEnough) implements Split {
    @Override
    public long rowCount() {
        return low.size();
    }

    @Override
    public ValueRange range(int field) {
        return ValueRange.UNKNOWN;
    }
}
