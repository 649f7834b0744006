package dev.tenon.format.parquet;

import dev.tenon.type.ValueRange;
import java.io.Serializable;
import org.apache.parquet.format.CompressionCodec;

/** Where one column of one row group lies in the file: its pages fill the bytes from {@code start} up to {@code end}. */
record Chunk(long start, long end, CompressionCodec codec, ValueRange range) implements Serializable {
    /** Stands in for the chunks of a column that cannot be read. */
    static final Chunk ABSENT = new Chunk(0, 0, CompressionCodec.UNCOMPRESSED, ValueRange.UNKNOWN);
}
