package dev.tenon.vector;

import dev.tenon.type.Int128;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A vector of 128-bit values: HUGEINT, wide decimals, nanosecond timestamps and intervals. */
public record WideVector(int size, long[] high, long[] low, boolean @Nullable [] nulls) implements Vector {
    /** Either form of {@link Storage#WIDE} as two words. */
    public static WideVector of(Vector vector, Scratch scratch) {
        if (vector instanceof WideVector wide) {
            return wide;
        }
        long[] low = ((LongVector) vector).values();
        long[] high = scratch.longs(vector.size());
        for (int row = 0; row < vector.size(); row++) {
            high[row] = low[row] >> 63;
        }
        return new WideVector(vector.size(), high, low, vector.nulls());
    }

    /** These numbers in one word each if they all fit, which puts later kernels on their fast path. Not for intervals. */
    public Vector narrowed() {
        for (int row = 0; row < size; row++) {
            if (!Int128.fitsLong(high[row], low[row]) && !isNull(row)) {
                return this;
            }
        }
        return new LongVector(size, low, nulls);
    }

    @Override
    public WideVector withNulls(boolean @Nullable [] flags) {
        return new WideVector(size, high, low, flags);
    }

    @Override
    public WideVector gather(int[] rows, int count, Scratch scratch) {
        return new WideVector(
                count,
                Rows.gather(high, rows, count, scratch),
                Rows.gather(low, rows, count, scratch),
                Nulls.gather(nulls, rows, count, scratch));
    }

    @Override
    public WideVector copy() {
        return new WideVector(size, Arrays.copyOf(high, size), Arrays.copyOf(low, size), Nulls.copy(nulls, size));
    }

    @Override
    public long retainedBytes() {
        return (long) Long.BYTES * (high.length + low.length) + Nulls.bytes(nulls);
    }
}
