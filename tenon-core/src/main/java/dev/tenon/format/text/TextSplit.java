package dev.tenon.format.text;

import dev.tenon.catalog.source.Split;
import dev.tenon.type.ValueRange;

/** A run of records of a text file. It has no statistics. */
public interface TextSplit extends Split {
    /** Records below this size fit in a reader's usual buffers. */
    long LONG_RECORD_BYTES = 1 << 20;

    /** The memory that a reader needs for one of its records. */
    long recordBytes();

    @Override
    default ValueRange range(int field) {
        return ValueRange.UNKNOWN;
    }

    /** The sizes of single fields are unknown, so each counts as a whole record where records are long. */
    @Override
    default long valueBytes(int field) {
        return recordBytes() < LONG_RECORD_BYTES ? 0 : recordBytes();
    }
}
