package dev.tenon.vector;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A vector of values that fit in 64 bits: integers, decimals, booleans, dates and times. */
public record LongVector(int size, long[] values, boolean @Nullable [] nulls) implements Vector {
    @Override
    public LongVector withNulls(boolean @Nullable [] flags) {
        return new LongVector(size, values, flags);
    }

    @Override
    public LongVector gather(int[] rows, int count, Scratch scratch) {
        return new LongVector(
                count, Rows.gather(values, rows, count, scratch), Nulls.gather(nulls, rows, count, scratch));
    }

    @Override
    public LongVector copy() {
        return new LongVector(size, Arrays.copyOf(values, size), Nulls.copy(nulls, size));
    }

    @Override
    public long retainedBytes() {
        return (long) Long.BYTES * values.length + Nulls.bytes(nulls);
    }

    /** Whether the values are sorted ascending and none is NULL. Unsorted input fails within a few rows. */
    public boolean isAscending() {
        int row = 1;
        while (row < size && values[row - 1] <= values[row]) {
            row++;
        }
        return row >= size && nulls == null;
    }
}
