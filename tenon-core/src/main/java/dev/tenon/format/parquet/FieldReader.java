package dev.tenon.format.parquet;

import dev.tenon.catalog.source.DictionaryIds;
import dev.tenon.catalog.source.TableReader;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import org.jspecify.annotations.Nullable;

/** Reads the chunks of one column of a table, flat or nested. Rows are asked for in ascending order. */
interface FieldReader extends AutoCloseable {
    void open(ColumnChunkInfo chunk, long rowCount);

    /** Where a window from {@code start} to at most {@code end} must end, for this column's values in it to be about a batch in size. */
    long windowEnd(long start, long end);

    /** The rows {@code windowStart + rows[i]} of the chunk; there is at least one. */
    Vector read(long windowStart, int[] rows, int count, Scratch scratch);

    /** As {@link TableReader#readIds}, for the rows of the chunk from {@code start} up to {@code end}. */
    default @Nullable DictionaryIds readIds(long start, long end, Scratch scratch) {
        return null;
    }

    long pagesRead();

    /** Leaves the page buffers to other readers. No vector that was read may be in use. */
    void recycle();

    @Override
    void close();
}
