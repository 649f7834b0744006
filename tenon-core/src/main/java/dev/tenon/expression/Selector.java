package dev.tenon.expression;

import dev.tenon.function.Environment;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import java.util.List;

/** Finds the rows of each batch for which a condition is TRUE. It belongs to one thread. */
public final class Selector {
    private final Filter filter;

    /** The layout is the columns of the batches, in order. */
    public Selector(Expression condition, List<Column> layout, Environment environment) {
        filter = new EvaluatorCompiler(layout, environment).filter(condition);
    }

    /** Writes the rows in ascending order and counts them. The array has room for every row of the input. */
    public int select(Batch input, int[] selected, Scratch scratch) {
        return input.size() == 0 ? 0 : filter.select(input, selected, scratch);
    }

    /** Keeps, in place, those of the first {@code count} ascending rows that pass, and counts them. */
    public int refine(Batch input, int[] rows, int count, Scratch scratch) {
        return count == 0 ? 0 : filter.refine(input, rows, count, scratch);
    }
}
