package dev.tenon.execute.pipeline;

import dev.tenon.spill.ChunkStore;
import dev.tenon.vector.Batch;
import java.util.Optional;

/** Consumes the rows of one or more pipelines. Shared by their tasks, each of which has its own {@link Writer}. */
public interface Sink {
    Writer newWriter();

    /**
     * Whether morsel numbers must follow the order of the rows across pipelines too, so that the pipelines run one after
     * another.
     */
    default boolean keepsOrder() {
        return false;
    }

    /** How far the query is in giving up its memory. Only the sink of a query's result is ever suspended. */
    default Suspension suspension() {
        return Suspension.NONE;
    }

    /** The store for the rows that the tasks have in flight when they detach. Present only during {@link Suspension#DETACHING}. */
    default Optional<ChunkStore> detachedRows() {
        return Optional.empty();
    }

    /** True if no task may start now, in which case the sink runs {@code start} once, when the query resumes. */
    default boolean defers(Runnable start) {
        return false;
    }

    /** One task's view of a sink. Morsels are numbered from 0 over all the sink's pipelines. */
    interface Writer {
        /** Takes a batch of at least one row, which is valid only during the call. */
        void accept(int morsel, Batch batch);

        default void endMorsel(int morsel) {}

        /** False once nothing more is needed from this morsel or any later one. */
        default boolean wants(int morsel) {
            return true;
        }

        /** Backpressure: true if the task must park, in which case the sink runs {@code resume} once, when it may go on. */
        default boolean parks(int morsel, Runnable resume) {
            return false;
        }

        /** Called after the task's last morsel. */
        default void finish() {}
    }
}
