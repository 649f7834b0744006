package dev.tenon.expression;

import dev.tenon.function.RangeCheck;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Keys;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Scratch;

/** Selects the rows whose operand is within a constant range. */
record RangeFilter(Type type, Evaluator operand, boolean isBareColumn, RangeCheck range) implements Filter {
    /**
     * A bare column is tested in place unless fewer than one row in this many is still selected. Below that, it is
     * cheaper to gather a lazy column for the selected rows only.
     */
    private static final int SPARSE = 4;

    @Override
    public int select(Batch input, int[] selected, Scratch scratch) {
        LongVector keys = (LongVector) Keys.canonical(type, operand.evaluate(input, scratch), scratch);
        return Selections.dropNulls(keys.nulls(), selected, range.select(keys.values(), keys.size(), selected));
    }

    @Override
    public int refine(Batch input, int[] rows, int count, Scratch scratch) {
        if (isBareColumn
                && count * SPARSE >= input.size()
                && operand.evaluate(input, scratch) instanceof LongVector keys) {
            return Selections.dropNulls(keys.nulls(), rows, range.refine(keys.values(), rows, count));
        }
        return Filter.super.refine(input, rows, count, scratch);
    }
}
