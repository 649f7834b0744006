package dev.tenon.expression;

import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;

/** Finds the rows of a batch, not empty, for which a condition is TRUE. It belongs to one thread. */
@FunctionalInterface
interface Filter {
    /** Writes the rows in ascending order and counts them. The array has room for every row. */
    int select(Batch input, int[] selected, Scratch scratch);

    /** Keeps, in place, those of the ascending rows that pass, and counts them. It looks at no other row. */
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
