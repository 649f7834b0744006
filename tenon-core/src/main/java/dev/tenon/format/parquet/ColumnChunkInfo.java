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
 * @param values the number of its values, counting NULLs and empty lists
 * @param members those of a nested column, which has no pages itself
 * @param pages known only for a {@link PagedFile}
 */
record ColumnChunkInfo(
        long start,
        long end,
        long plainBytes,
        CompressionCodec codec,
        ValueRange range,
        @Nullable IndexLocation index,
        @Nullable PageDirectory pages,
        long values,
        List<ColumnChunkInfo> members)
        implements Serializable {
    /** Stands in for the chunks of a column that cannot be read. */
    static final ColumnChunkInfo ABSENT =
            new ColumnChunkInfo(0, 0, 0, CompressionCodec.UNCOMPRESSED, ValueRange.UNKNOWN, null, null, 0, List.of());

    private static final int OBJECT_BYTES = 64;

    static long retainedBytes(List<ColumnChunkInfo> chunks) {
        long bytes = 0;
        for (ColumnChunkInfo chunk : chunks) {
            bytes += OBJECT_BYTES
                    + HeapSize.ofRange(chunk.range)
                    + retainedBytes(chunk.members)
                    + (chunk.index == null ? 0 : IndexLocation.OBJECT_BYTES)
                    + (chunk.pages == null ? 0 : chunk.pages.retainedBytes());
        }
        return bytes;
    }

    ColumnChunkInfo with(PageDirectory directory) {
        return new ColumnChunkInfo(start, end, plainBytes, codec, range, index, directory, values, members);
    }

    /** Its size is that of its values when decoded, if that is more: a run of levels and ids can stand for very many. */
    static ColumnChunkInfo nested(List<ColumnChunkInfo> members) {
        long bytes = members.stream()
                .mapToLong(member -> Math.max(member.plainBytes, Long.BYTES * member.values))
                .sum();
        return new ColumnChunkInfo(0, 0, bytes, members.get(0).codec, ValueRange.UNKNOWN, null, null, 0, members);
    }
}
