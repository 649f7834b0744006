package dev.tenon.expression;

import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import java.util.List;

/** AND: each term sees only the rows that passed those before it. */
record AllFilter(List<Filter> terms) implements Filter {
    @Override
    public int select(Batch input, int[] selected, Scratch scratch) {
        return refineFrom(1, input, selected, terms.get(0).select(input, selected, scratch), scratch);
    }

    @Override
    public int refine(Batch input, int[] rows, int count, Scratch scratch) {
        return refineFrom(0, input, rows, count, scratch);
    }

    private int refineFrom(int firstTerm, Batch input, int[] rows, int count, Scratch scratch) {
        int found = count;
        for (int term = firstTerm; term < terms.size() && found > 0; term++) {
            found = terms.get(term).refine(input, rows, found, scratch);
        }
        return found;
    }
}
