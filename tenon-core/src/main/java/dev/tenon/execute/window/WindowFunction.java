package dev.tenon.execute.window;

import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;

/** One thread's evaluation of one call, over morsels of whole partitions. */
interface WindowFunction {
    /** Begins on the sorted positions from {@code from} up to, and not including, {@code to}. */
    void open(int from, int to);

    /** The results for the next rows, the first of which is at position {@code first}. */
    Vector next(Batch rows, int first, Scratch scratch);

    /** The memory held for the open morsel. */
    long retainedBytes();
}
