package dev.tenon.function;

import dev.tenon.vector.Vector;
import java.util.Arrays;

/** A kernel with a boolean result that can name the rows that pass, so that a filter needs no vector of booleans. */
public interface PredicateKernel extends Kernel {
    /**
     * Writes the passing rows in ascending order and counts them. Rows that {@link Arguments#nulls} flags may pass or
     * not. The array has room for every row.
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
