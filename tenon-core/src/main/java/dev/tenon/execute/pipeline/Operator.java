package dev.tenon.execute.pipeline;

import dev.tenon.spill.ChunkStore;
import dev.tenon.vector.Batch;
import org.jspecify.annotations.Nullable;

/** A streaming operator: turns one input batch into any number of output batches. Each task has its own instance. */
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

    /**
     * Drops all references to the input batch and to shared structures, yet goes on with the same output later. Returns false if it
     * cannot: the task then takes the remaining output and closes the operator. Only an operator that fans out needs this. Any rows that it must keep go into the store.
     */
    default boolean detach(ChunkStore store) {
        return false;
    }

    /** Called after the last input, unless the query has failed. */
    default void finish() {}

    @Override
    default void close() {}
}
