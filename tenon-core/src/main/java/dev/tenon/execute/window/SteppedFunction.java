package dev.tenon.execute.window;

import dev.tenon.vector.Batch;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;

/** A window function that computes its results a step of rows at a time, however few it is asked for. */
abstract class SteppedFunction implements WindowFunction {
    final int step;
    private final int size;
    private Vector results = new LongVector(0, new long[0], null);
    private int resultsStart;

    SteppedFunction(SortedRows sorted) {
        this.step = sorted.step();
        this.size = sorted.size();
    }

    /** The results of these rows or, if they are large, of at least the first; in a vector that borrows nothing. */
    abstract Vector compute(int first, int count);

    @Override
    public final int prepare(int first, int count) {
        if (first < resultsStart || first - resultsStart >= results.size()) {
            resultsStart = first;
            results = compute(first, Math.min(size - first, step));
        }
        return Math.min(count, resultsStart + results.size() - first);
    }

    @Override
    public final Vector next(Batch rows, int first, Scratch scratch) {
        int count = rows.size();
        return count == results.size()
                ? results
                : results.gather(Rows.range(first - resultsStart, count, scratch), count, scratch);
    }
}
