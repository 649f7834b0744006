package dev.tenon.catalog.source;

import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;

/** A reader whose windows are batches that it has made whole. */
public abstract class BatchReader implements TableReader {
    private Batch window = Batch.EMPTY;

    /** The split's next rows, at most so many, with the reader's fields first; none at its end. */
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
