package dev.tenon.format.parquet;

import dev.tenon.catalog.source.SkippingIndex;
import dev.tenon.catalog.source.Split;
import dev.tenon.io.FileRef;
import dev.tenon.type.ValueRange;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A row group as a split. */
interface RowGroupSplit extends Split {
    /** One for each of the file's columns. */
    List<ColumnChunkInfo> chunks();

    @Override
    default ValueRange range(int field) {
        return chunks().get(field).range();
    }

    @Override
    default long valueBytes(int field) {
        return chunks().get(field).plainBytes() / rowCount();
    }

    /** A row group that holds its metadata. */
    record Loaded(@Override long rowCount, @Override List<ColumnChunkInfo> chunks) implements RowGroupSplit {}

    /** A row group whose metadata is in the cache, or else is read from the file's footer. */
    record Lazy(FileRef file, ParquetSchema schema, Footer.RowGroupEntry entry) implements RowGroupSplit {
        @Override
        public long rowCount() {
            return entry.rowCount();
        }

        @Override
        public @Nullable SkippingIndex index(int field) {
            IndexLocation location = chunks().get(field).index();
            return location == null
                    ? null
                    : new ChunkIndex(file, schema.columns().get(field), rowCount(), location);
        }

        @Override
        public List<ColumnChunkInfo> chunks() {
            return entry.chunks()
                    .get(() -> FooterReader.readChunks(file, schema, entry), ColumnChunkInfo::retainedBytes);
        }
    }
}
