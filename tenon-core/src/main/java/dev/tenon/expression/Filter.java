package dev.tenon.expression;

import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;

/** A compiled condition, which selects the rows of a non-empty batch for which it is TRUE. Not thread-safe. */
@FunctionalInterface
public interface Filter {
    /** Writes the passing row numbers in ascending order, and returns their count. The array has room for every row. */
    int select(Batch input, int[] selected, Scratch scratch);

    /**
     * Narrows an ascending selection in place, and returns its new length. No row outside the selection is evaluated.
     */
    default int refine(Batch input, int[] rows, int count, Scratch scratch) {
        if (count == input.size()) {
            return select(input, rows, scratch);
        }
        int[] passing = scratch.ints(count);
        int found = select(input.select(rows, count, scratch), passing, scratch);
        for (int i = 0; i < found; i++) {
            rows[i] = rows[passing[i]];
        }
        return found;
    }
}
