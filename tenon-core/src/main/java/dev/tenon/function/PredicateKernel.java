package dev.tenon.function;

import dev.tenon.vector.Vector;
import java.util.Arrays;

/** A boolean kernel that produces a selection vector, so that a filter need not materialize booleans. */
public interface PredicateKernel extends Kernel {
    /**
     * Writes the passing row numbers in ascending order, and returns their count. Rows flagged in {@link
     * Arguments#nulls} may be included or not. The array has room for every row.
     */
    int select(Arguments arguments, int[] selected);

    @Override
    default Vector apply(Arguments arguments) {
        int[] selected = arguments.scratch().ints(arguments.count());
        int found = select(arguments, selected);
        long[] truths = arguments.newLongs();
        Arrays.fill(truths, 0, arguments.count(), 0);
        for (int i = 0; i < found; i++) {
            truths[selected[i]] = 1;
        }
        return arguments.result(truths);
    }
}
