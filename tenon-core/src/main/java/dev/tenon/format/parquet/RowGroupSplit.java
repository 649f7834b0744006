package dev.tenon.format.parquet;

import dev.tenon.catalog.source.Split;
import dev.tenon.type.ValueRange;
import java.util.List;

/** A row group, with a chunk for each of the file's columns. */
record RowGroupSplit(long rowCount, List<ColumnChunkInfo> chunks) implements Split {
    @Override
    public ValueRange range(int field) {
        return chunks.get(field).range();
    }
}
