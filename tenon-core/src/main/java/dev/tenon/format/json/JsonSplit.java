package dev.tenon.format.json;

import dev.tenon.format.text.TextSplit;

/**
 * A run of {@code rowCount} objects. The first is at offset {@code start} on {@code firstLine}, and may be an element of an array.
 *
 * @param longestRecord the size in bytes of its longest object, which bounds the buffers of a reader
 */
record JsonSplit(long start, long firstLine, boolean inArray, long rowCount, long longestRecord) implements TextSplit {
    static final JsonSplit FILE_START = new JsonSplit(0, 1, false, 0, 0);

    JsonSplit withRows(long count, long longest) {
        return new JsonSplit(start, firstLine, inArray, count, longest);
    }

    /** The parser holds a whole string as chars, beside its copy in UTF-8. */
    @Override
    public long recordBytes() {
        return (Character.BYTES + 1) * longestRecord;
    }
}
