package dev.tenon.expression;

import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import java.util.List;

/** Evaluates an AND. Each conjunct is tested only on the rows that passed the earlier ones. */
record AndFilter(List<Filter> conjuncts) implements Filter {
    @Override
    public int select(Batch input, int[] selected, Scratch scratch) {
        return refineFrom(1, input, selected, conjuncts.get(0).select(input, selected, scratch), scratch);
    }

    @Override
    public int refine(Batch input, int[] rows, int count, Scratch scratch) {
        return refineFrom(0, input, rows, count, scratch);
    }

    private int refineFrom(int first, Batch input, int[] rows, int count, Scratch scratch) {
        int found = count;
        for (int index = first; index < conjuncts.size() && found > 0; index++) {
            found = conjuncts.get(index).refine(input, rows, found, scratch);
        }
        return found;
    }
}
