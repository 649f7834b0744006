package dev.tenon.vector;

import java.io.Serializable;

/** A closed range of longs, such as the minimum and maximum of a column. It is empty when {@code min > max}. */
public record LongRange(long min, long max) implements Serializable {
    public static final LongRange EMPTY = new LongRange(Long.MAX_VALUE, Long.MIN_VALUE);

    /** The range of the values that are not NULL. */
    public static LongRange of(LongVector vector) {
        long[] values = vector.values();
        boolean[] nulls = vector.nulls();
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;
        for (int row = 0; row < vector.size(); row++) {
            if (nulls == null || !nulls[row]) {
                min = Math.min(min, values[row]);
                max = Math.max(max, values[row]);
            }
        }
        return new LongRange(min, max);
    }

    public boolean isEmpty() {
        return min > max;
    }

    /** The number of values in the range, saturated at {@link Long#MAX_VALUE}. */
    public long span() {
        if (isEmpty()) {
            return 0;
        }
        long difference = max - min;
        return difference < 0 || difference == Long.MAX_VALUE ? Long.MAX_VALUE : difference + 1;
    }

    /** The intersection with the range given by two rows. A NULL is no bound. */
    LongRange within(LongVector bounds) {
        return new LongRange(
                bounds.isNull(0) ? min : Math.max(min, bounds.values()[0]),
                bounds.isNull(1) ? max : Math.min(max, bounds.values()[1]));
    }

    public LongRange union(LongRange other) {
        return new LongRange(Math.min(min, other.min), Math.max(max, other.max));
    }

    /** {@code offset} if it is in {@code [0, span)}, and {@code otherwise} if not, without a branch to mispredict. */
    public static long clamp(long offset, long span, long otherwise) {
        long inside = (~offset & (offset - span)) >> 63;
        return otherwise ^ ((offset ^ otherwise) & inside);
    }
}
