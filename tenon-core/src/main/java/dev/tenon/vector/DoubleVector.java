package dev.tenon.vector;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A vector of DOUBLE or FLOAT values, both held as doubles. */
public record DoubleVector(int size, double[] values, boolean @Nullable [] nulls) implements Vector {
    @Override
    public DoubleVector withNulls(boolean @Nullable [] flags) {
        return new DoubleVector(size, values, flags);
    }

    @Override
    public DoubleVector gather(int[] rows, int count, Scratch scratch) {
        double[] gathered = scratch.doubles(count);
        for (int i = 0; i < count; i++) {
            gathered[i] = values[rows[i]];
        }
        return new DoubleVector(count, gathered, Nulls.gather(nulls, rows, count, scratch));
    }

    @Override
    public DoubleVector copy() {
        return new DoubleVector(size, Arrays.copyOf(values, size), Nulls.copy(nulls, size));
    }

    @Override
    public long retainedBytes() {
        return (long) Double.BYTES * values.length + Nulls.bytes(nulls);
    }
}
