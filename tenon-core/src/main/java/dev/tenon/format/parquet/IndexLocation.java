package dev.tenon.format.parquet;

import java.io.Serializable;
import org.apache.parquet.format.ColumnChunk;
import org.jspecify.annotations.Nullable;

/** Where a column chunk's page index and Bloom filter start in the file, or 0 for one that it lacks. */
record IndexLocation(long columnIndex, long offsetIndex, long bloomFilter) implements Serializable {
    static final int OBJECT_BYTES = 40;

    /** Null if the chunk has neither. The bounds of pages mean nothing unless the column has {@code typeOrder}. */
    static @Nullable IndexLocation of(ColumnChunk chunk, boolean typeOrder) {
        boolean hasPages = typeOrder && chunk.getColumn_index_offset() > 0 && chunk.getOffset_index_offset() > 0;
        long bloomFilter = Math.max(0, chunk.getMeta_data().getBloom_filter_offset());
        if (hasPages) {
            return new IndexLocation(chunk.getColumn_index_offset(), chunk.getOffset_index_offset(), bloomFilter);
        }
        return bloomFilter > 0 ? new IndexLocation(0, 0, bloomFilter) : null;
    }
}
