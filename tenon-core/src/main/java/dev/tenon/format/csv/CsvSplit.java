package dev.tenon.format.csv;

import dev.tenon.catalog.source.Split;
import dev.tenon.type.ValueRange;

/** The rows that start from offset {@code start} up to {@code end}; the first record there is on {@code firstLine}. */
record CsvSplit(long start, long end, long firstLine, long rowCount) implements Split {
    @Override
    public ValueRange range(int field) {
        return ValueRange.UNKNOWN;
    }
}
