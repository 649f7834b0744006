package dev.tenon.execute.window;

import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;

/** One thread's evaluator of one window function call. It is given the rows of whole partitions, in order. */
interface WindowFunction {
    /** Called before each {@link #next}. Returns for how many of these rows it can give results at once: at least one. */
    default int prepare(int first, int count) {
        return count;
    }

    /** The results for the next rows, the first of which is at position {@code first} of the sorted rows. */
    Vector next(Batch rows, int first, Scratch scratch);
}
