package dev.tenon.format.parquet;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.io.FileRef;
import dev.tenon.memory.CacheEntry;
import java.io.Serializable;
import java.util.List;

/**
 * The schema of a Parquet file and the location of each row group's metadata. The column chunks, which are most of a footer,
 * are cached separately for each row group, so that neither many files nor one wide file needs them all in memory.
 *
 * <pre>"PAR1"  chunks of row group 0  chunks of row group 1 ...  metadata  length of metadata  "PAR1"</pre>
 *
 * @param rowGroups those that have rows
 */
record Footer(ParquetSchema schema, List<RowGroupEntry> rowGroups) {
    static final String MAGIC = "PAR1";
    static final int TAIL_BYTES = Integer.BYTES + MAGIC.length();

    private static final int ENTRY_BYTES = 130;

    /** A row group whose Thrift metadata takes the bytes from {@code start} up to {@code end}. No chunk goes past {@code dataEnd}. */
    record RowGroupEntry(long rowCount, long start, long end, long dataEnd, CacheEntry<List<ColumnChunkInfo>> chunks)
            implements Serializable {}

    static TenonException damaged(FileRef file, String reason, Throwable cause) {
        return new TenonException(
                ErrorCode.DAMAGED_FILE, "Cannot read \"" + file.path() + "\" as Parquet: " + reason, cause);
    }

    long retainedBytes() {
        return schema.retainedBytes() + (long) ENTRY_BYTES * rowGroups.size();
    }
}
