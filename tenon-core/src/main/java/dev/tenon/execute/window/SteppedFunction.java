package dev.tenon.execute.window;

import dev.tenon.vector.Batch;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;

/** A function that works out its results for many rows at once, however few it is asked for. */
abstract class SteppedFunction implements WindowFunction {
    private final int size;
    private Vector results = new LongVector(0, new long[0], null);
    private int resultsStart;

    SteppedFunction(int size) {
        this.size = size;
    }

    /** The results of these rows, in a vector that borrows nothing. */
    abstract Vector compute(int first, int count);

    @Override
    public final Vector next(Batch rows, int first, Scratch scratch) {
        int count = rows.size();
        if (first < resultsStart || first - resultsStart + count > results.size()) {
            resultsStart = first;
            results = compute(first, Math.min(size - first, Math.max(count, SortedRows.STEP)));
        }
        return count == results.size()
                ? results
                : results.gather(Rows.range(first - resultsStart, count, scratch), count, scratch);
    }
}
