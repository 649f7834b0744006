package dev.tenon.execute.pipeline;

import java.util.function.IntConsumer;

/** A parallel for-loop on the workers of a query. */
public interface Parallel {
    /** Runs everything on the calling thread. */
    Parallel SERIAL = (count, body) -> {
        for (int item = 0; item < count; item++) {
            body.accept(item);
        }
    };

    /** Runs {@code body} for each number below {@code count}, and returns when all have run. */
    void forEach(int count, IntConsumer body);

    /** Runs {@code body} on ranges of {@code length} rows, the last maybe fewer, that together cover {@code rows}. */
    default void forRanges(int rows, int length, RangeBody body) {
        forEach(
                Morsels.count(rows, length),
                item -> body.run(item * length, (int) Math.min(rows, (item + 1L) * length)));
    }

    /** A loop body for the rows from {@code from}, inclusive, to {@code to}, exclusive. */
    interface RangeBody {
        void run(int from, int to);
    }
}
