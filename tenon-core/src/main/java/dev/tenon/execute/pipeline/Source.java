package dev.tenon.execute.pipeline;

import dev.tenon.vector.Batch;
import org.jspecify.annotations.Nullable;

/** The input of a pipeline, in morsels that its tasks claim one at a time. It is not called before the pipeline may start. */
public interface Source {
    /** No rows. */
    Source NONE = new MaterializedSource(1);

    /** Called once, before any reader is made. */
    int morselCount();

    Reader newReader();

    /** One task's view of a source. */
    interface Reader extends AutoCloseable {
        void open(int morsel);

        /** The next rows of the morsel, as {@link Operator#next} gives them; null at its end. */
        @Nullable
        Batch next();

        /** The share of the open morsel that has been read; a half if the reader cannot tell. */
        default double morselProgress() {
            return 0.5;
        }

        /** Frees what the reader can load again, because its query is suspended. The last batch is no longer in use. */
        default void detach() {}

        @Override
        default void close() {}
    }
}
