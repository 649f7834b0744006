package dev.tenon.execute.pipeline;

import dev.tenon.spill.Chunk;
import dev.tenon.spill.ChunkStore;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BatchSplitter;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Replaces an operator when its query is suspended, so that the operator's memory can be freed. It returns spillable copies of
 * the operator's pending output, and passes later input to a new instance.
 */
final class DrainedOperator implements Operator {
    /** An operator with more output than this must first pass some of it on. */
    private static final long MAX_BYTES = Batch.TARGET_BYTES / 2;

    /** Bounds the time, for an operator that searches long and finds little. */
    private static final int MAX_CALLS = 256;

    private final Supplier<? extends Operator> operators;
    private final Deque<Chunk> saved = new ArrayDeque<>();
    private @Nullable Operator current;

    /** The rest of the operator's last batch, which follows the saved ones. */
    private BatchSplitter unsaved = new BatchSplitter(Batch.EMPTY);

    private long savedBytes;
    private int morsel;

    DrainedOperator(Operator current, Supplier<? extends Operator> operators, int morsel) {
        this.current = current;
        this.operators = operators;
        this.morsel = morsel;
    }

    /** Saves the operator's remaining output and closes it. Returns false, and keeps it open, if there is too much. */
    boolean drain(boolean hasInput, ChunkStore store) {
        Operator draining = current;
        if (draining == null) {
            return true;
        }
        boolean more = hasInput;
        for (int calls = 0; more && calls < MAX_CALLS && savedBytes < MAX_BYTES; calls++) {
            if (!unsaved.hasNext()) {
                Batch batch = draining.next();
                more = batch != null;
                unsaved = new BatchSplitter(batch == null ? Batch.EMPTY : batch);
            }
            if (unsaved.hasNext()) {
                saved.add(store.add(unsaved.next().copy()));
                savedBytes += saved.getLast().bytes();
            }
        }
        if (!more) {
            finish();
            close();
        }
        return !more;
    }

    @Override
    public void open(int number) {
        morsel = number;
        if (current != null) {
            current.open(number);
        }
    }

    @Override
    public void accept(Batch input) {
        if (current == null) {
            current = operators.get();
            current.open(morsel);
        }
        current.accept(input);
    }

    @Override
    public @Nullable Batch next() {
        if (saved.isEmpty() && unsaved.hasNext()) {
            return unsaved.next();
        } else if (saved.isEmpty()) {
            return current == null ? null : current.next();
        }
        savedBytes -= saved.element().bytes();
        return saved.remove().take();
    }

    @Override
    public boolean detach(ChunkStore store) {
        return current != null && !unsaved.hasNext() && current.detach(store);
    }

    @Override
    public void finish() {
        if (current != null) {
            current.finish();
        }
    }

    @Override
    public void close() {
        if (current != null) {
            current.close();
            current = null;
        }
    }
}
