package dev.tenon.format.json;

import dev.tenon.catalog.source.Split;
import dev.tenon.type.ValueRange;

/** So many objects, from the one at offset {@code start}, which is on {@code firstLine} and may be an element of an array. */
record JsonSplit(long start, long firstLine, boolean inArray, long rowCount) implements Split {
    static final JsonSplit FILE_START = new JsonSplit(0, 1, false, 0);

    JsonSplit withRows(long count) {
        return new JsonSplit(start, firstLine, inArray, count);
    }

    @Override
    public ValueRange range(int field) {
        return ValueRange.UNKNOWN;
    }
}
