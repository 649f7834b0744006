package dev.tenon.format.parquet;

import dev.tenon.catalog.statistics.HeapSize;
import dev.tenon.type.ValueRange;
import java.io.Serializable;
import java.util.List;
import org.apache.parquet.format.CompressionCodec;
import org.jspecify.annotations.Nullable;

/**
 * The location, codec and statistics of one column chunk. Its pages fill the bytes from {@code start} up to {@code
 * end}.
 *
 * @param plainBytes the size of those pages without compression
 * @param pages known only for a {@link PagedFile}
 */
record ColumnChunkInfo(
        long start,
        long end,
        long plainBytes,
        CompressionCodec codec,
        ValueRange range,
        @Nullable IndexLocation index,
        @Nullable PageDirectory pages)
        implements Serializable {
    /** Stands in for the chunks of a column that cannot be read. */
    static final ColumnChunkInfo ABSENT =
            new ColumnChunkInfo(0, 0, 0, CompressionCodec.UNCOMPRESSED, ValueRange.UNKNOWN, null, null);

    private static final int OBJECT_BYTES = 64;

    static long retainedBytes(List<ColumnChunkInfo> chunks) {
        long bytes = 0;
        for (ColumnChunkInfo chunk : chunks) {
            bytes += OBJECT_BYTES
                    + HeapSize.ofRange(chunk.range)
                    + (chunk.index == null ? 0 : IndexLocation.OBJECT_BYTES)
                    + (chunk.pages == null ? 0 : chunk.pages.retainedBytes());
        }
        return bytes;
    }

    ColumnChunkInfo with(PageDirectory directory) {
        return new ColumnChunkInfo(start, end, plainBytes, codec, range, index, directory);
    }
}
