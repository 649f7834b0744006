package dev.tenon.execute.pipeline;

import dev.tenon.vector.Batch;
import org.jspecify.annotations.Nullable;

/** Where a pipeline's rows come from, in morsels that threads take in turn. Asked only once the pipeline may start. */
public interface Source {
    /** No rows. */
    Source NONE = new HeldRows(1);

    /** Called once, before any reader is made. */
    int morselCount();

    Reader newReader();

    /** One thread's view of a source. */
    interface Reader extends AutoCloseable {
        void open(int morsel);

        /** The next rows of the morsel, as {@link Operator#next} gives them; null at its end. */
        @Nullable
        Batch next();

        @Override
        default void close() {}
    }
}
