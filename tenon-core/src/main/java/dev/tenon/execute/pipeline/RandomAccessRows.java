package dev.tenon.execute.pipeline;

import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import java.util.List;

/** Materialized rows, in memory or on disk, with random access by row number. Read-only, and shared by threads. */
public interface RandomAccessRows {
    RandomAccessRows NONE = new ChunkedRows(List.of(), List.of());

    int size();

    long bytes();

    Cursor newCursor();

    /** Frees the rows' memory and disk space. */
    void release();

    /** One thread's reader. */
    interface Cursor {
        /** Reads a range of at least one row. The batch is valid until the scratch is reset. */
        Batch read(int first, int count, Scratch scratch);

        /** How many of these rows can be read without copying any. */
        default int contiguousRows(int first, int count) {
            return count;
        }
    }
}
