package dev.tenon.catalog.source;

import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;

/** A {@link TableReader} for sources that produce whole batches, and so cannot decode columns lazily. */
public abstract class BatchReader implements TableReader {
    private Batch window = Batch.EMPTY;

    /** The next batch of at most {@code maxRows} rows, with the reader's fields first; empty at the end of the split. */
    protected abstract Batch next(int maxRows);

    @Override
    public final int advance(int maxRows) {
        window = next(maxRows);
        return window.size();
    }

    @Override
    public final Vector read(int column, int[] rows, int count, Scratch scratch) {
        return count == window.size()
                ? window.column(column)
                : window.column(column).gather(rows, count, scratch);
    }
}
