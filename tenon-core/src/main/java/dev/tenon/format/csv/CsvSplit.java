package dev.tenon.format.csv;

import dev.tenon.format.text.TextSplit;

/** The rows that start from offset {@code start} up to {@code end}; the first record there is on {@code firstLine}. */
record CsvSplit(long start, long end, long firstLine, long rowCount) implements TextSplit {
    @Override
    public long recordBytes() {
        return (end - start) / rowCount;
    }
}
