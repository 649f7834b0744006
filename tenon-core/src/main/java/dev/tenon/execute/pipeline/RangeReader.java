package dev.tenon.execute.pipeline;

import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import org.jspecify.annotations.Nullable;

/** Base of readers whose morsels are one or more ranges of row numbers. It cuts each range into batches. */
public abstract class RangeReader implements Source.Reader {
    private final Scratch scratch = new Scratch();
    private final int batchSize;
    private int start;
    private int next;
    private int end;

    protected RangeReader(int batchSize) {
        this.batchSize = batchSize;
    }

    /** Sets the rows to read: from {@code from} up to, and not including, {@code to}. */
    protected final void setRange(int from, int to) {
        start = from;
        next = from;
        end = to;
    }

    /** Sets the rows to those of one of the {@link Morsels} into which {@code rows} rows are cut. */
    protected final void setMorsel(int morsel, int rows) {
        setRange(morsel * Morsels.ROWS, (int) Math.min(rows, (morsel + 1L) * Morsels.ROWS));
    }

    /** Called when a range has been read. A morsel that goes on may set another, and returns true. */
    protected boolean nextRange() {
        return false;
    }

    /** The number of rows in the next batch: from 1 to {@code most}. */
    protected int lengthAt(int first, int most) {
        return most;
    }

    protected abstract Batch read(int first, int count, Scratch outputScratch);

    @Override
    public final double morselProgress() {
        return (double) (next - start) / Math.max(1, end - start);
    }

    @Override
    public final @Nullable Batch next() {
        int count = Math.min(batchSize, end - next);
        if (count <= 0) {
            return nextRange() ? Batch.EMPTY : null;
        }
        scratch.reset();
        count = lengthAt(next, count);
        next += count;
        return read(next - count, count, scratch);
    }
}
