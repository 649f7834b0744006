package dev.tenon.execute.stream;

import dev.tenon.error.ByteSize;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.expression.Filter;
import dev.tenon.memory.Reservation;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.BiFunction;

/**
 * Evaluates expressions over a batch in slices, so that the strings that they build stay within a limit.
 *
 * <p>The size of a result such as {@code repeat(s, n)} is not known beforehand. So the whole batch is tried first, and
 * the {@link Scratch} aborts the attempt before it lends more than the limit. The attempt is then repeated with half the
 * rows, and the slices grow again when the strings get shorter. A single row may exceed the limit, if the memory budget
 * has room for it. Narrow rows never abort, and pay nothing. One thread uses an instance.
 */
public final class BoundedEvaluator implements AutoCloseable {
    /** This much is not reserved, like the other arrays of a batch in flight. */
    private static final long UNRESERVED_BYTES = 512 << 10;

    private static final long MAX_SLICE_BYTES = 2L << 20;

    /** A value exists several times over while it is copied, spilled or written. */
    private static final int COPIES_OF_A_VALUE = 4;

    private final Deque<Runnable> undoLog = new ArrayDeque<>();
    private final Scratch scratch = new Scratch(this::beforeLending, undoLog::push);
    private final Reservation memory;
    private final long memoryLimit;
    private final long maxBytes;
    private final int maxRows;
    private int sliceRows;
    private Batch input = Batch.EMPTY;
    private int position;
    private long lentBytes;
    private boolean canAbort;

    /** Aborts an attempt. It never leaves this class. */
    private static final class SliceTooLarge extends RuntimeException {
        private static final long serialVersionUID = 1L;

        SliceTooLarge() {
            super(null, null, false, false);
        }
    }

    /** For expressions that read or yield up to so many columns. */
    public BoundedEvaluator(int columns, OperatorContext context) {
        this.memory = context.reserve("the values of an expression");
        this.memoryLimit = context.memory().budget().limit();
        this.maxBytes = Math.max(UNRESERVED_BYTES, Math.min(MAX_SLICE_BYTES, context.bufferBytes()));
        this.maxRows = Math.min(Rows.MAX_BATCH_SIZE, Batch.maxRows(columns));
        this.sliceRows = maxRows;
    }

    /** Starts on a batch, which must stay valid until its last slice has been used. */
    public void start(Batch batch) {
        input = batch;
        position = 0;
    }

    public boolean hasNext() {
        return position < input.size();
    }

    /**
     * Applies a function to the next slice. The function may be aborted and called again, so it must change nothing.
     * Its result is valid until the next call.
     */
    public <T> T next(BiFunction<Batch, Scratch, T> function) {
        while (true) {
            reset();
            int count = Math.min(sliceRows, input.size() - position);
            canAbort = count > 1;
            try {
                T result = function.apply(input.slice(position, count, scratch), scratch);
                position += count;
                if (count == sliceRows && lentBytes <= maxBytes / 4) {
                    sliceRows = Math.min(maxRows, 2 * sliceRows);
                }
                return result;
            } catch (SliceTooLarge aborted) {
                undoLog.forEach(Runnable::run);
                sliceRows = count / 2;
            } finally {
                canAbort = false;
                undoLog.clear();
            }
        }
    }

    /** As {@link Filter#select}, over all the slices of a batch. */
    public int select(Filter selector, Batch batch, int[] selected) {
        start(batch);
        int found = 0;
        while (hasNext()) {
            int first = position;
            int before = found;
            found += next((slice, outputScratch) -> {
                if (first == 0) {
                    return selector.select(slice, selected, outputScratch);
                }
                int[] rows = outputScratch.ints(slice.size());
                int count = selector.select(slice, rows, outputScratch);
                for (int i = 0; i < count; i++) {
                    selected[before + i] = first + rows[i];
                }
                return count;
            });
        }
        return found;
    }

    /** Frees its memory. It may be started again afterwards. */
    @Override
    public void close() {
        input = Batch.EMPTY;
        releaseStrings();
    }

    private void releaseStrings() {
        scratch.release();
        memory.close();
    }

    private void reset() {
        if (lentBytes > maxBytes) {
            releaseStrings();
        }
        scratch.reset();
        lentBytes = 0;
    }

    private void beforeLending(long length) {
        lentBytes += length;
        if (lentBytes <= UNRESERVED_BYTES) {
            return;
        }
        if (canAbort && (lentBytes > maxBytes || length > memoryLimit / COPIES_OF_A_VALUE)) {
            throw new SliceTooLarge();
        }
        if (length > memoryLimit / COPIES_OF_A_VALUE) {
            throw new TenonException(
                    ErrorCode.OUT_OF_MEMORY,
                    "Not enough memory for a value of %s: one value may take a quarter of the memory_limit of %s"
                            .formatted(ByteSize.format(length), ByteSize.format(memoryLimit)));
        }
        memory.resize(Math.max(memory.bytes(), lentBytes - UNRESERVED_BYTES));
    }
}
