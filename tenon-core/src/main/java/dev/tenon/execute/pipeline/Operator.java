package dev.tenon.execute.pipeline;

import dev.tenon.vector.Batch;
import org.jspecify.annotations.Nullable;

/** Turns one batch into any number of them. Each thread has its own instance. */
public interface Operator extends AutoCloseable {
    /** Says which morsel, by its sink's numbering, the next batches come from. */
    default void open(int morsel) {}

    /** Takes a batch of at least one row. It stays valid until {@link #next} returns null. */
    void accept(Batch input);

    /**
     * The next output, valid until the next call; null when the input is used up. One call does about one batch of work,
     * and returns an empty batch if that gave no rows, so that cancelling never waits long.
     */
    @Nullable
    Batch next();

    /** Called after the thread's last morsel, unless the query has failed. */
    default void finish() {}

    @Override
    default void close() {}
}
