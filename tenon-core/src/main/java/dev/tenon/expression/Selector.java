package dev.tenon.expression;

import dev.tenon.function.Environment;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import java.util.List;

/** Selects the rows of each batch for which a condition is TRUE. Not thread-safe. */
public final class Selector implements Filter {
    private final Filter filter;

    /** {@code layout} lists the columns of the input batches in order. */
    public Selector(Expression condition, List<Column> layout, Environment environment) {
        filter = new EvaluatorCompiler(layout, environment).filter(condition);
    }

    /**
     * Writes the passing row numbers in ascending order, and returns their count. The array has room for every input
     * row.
     */
    @Override
    public int select(Batch input, int[] selected, Scratch scratch) {
        return input.size() == 0 ? 0 : filter.select(input, selected, scratch);
    }

    /** Narrows an ascending selection of {@code count} rows in place, and returns its new length. */
    @Override
    public int refine(Batch input, int[] rows, int count, Scratch scratch) {
        return count == 0 ? 0 : filter.refine(input, rows, count, scratch);
    }
}
