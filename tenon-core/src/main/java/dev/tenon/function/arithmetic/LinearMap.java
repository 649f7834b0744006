package dev.tenon.function.arithmetic;

import dev.tenon.type.ExactRange;

/**
 * Computes {@code x * factor + offset} over longs with overflow detection. Negation, rescaling and arithmetic with a
 * constant share this loop.
 */
final class LinearMap {
    private final long factor;
    private final long offset;

    /** The largest absolute input that cannot overflow; negative if there is none. */
    private final long safeInput;

    /** Neither constant is {@link Long#MIN_VALUE}. */
    LinearMap(long factor, long offset, ExactRange results) {
        this.factor = factor;
        this.offset = offset;
        safeInput = Math.floorDiv(results.maxLong() - Math.abs(offset), Math.max(1, Math.abs(factor)));
    }

    /** Returns false if some result may be out of range. The results are then invalid. */
    boolean apply(long[] values, int count, long[] results) {
        long times = factor;
        long plus = offset;
        long seen = 0;
        for (int row = 0; row < count; row++) {
            long value = values[row];
            results[row] = value * times + plus;
            seen |= MagnitudeBound.of(value);
        }
        return MagnitudeBound.within(seen, safeInput);
    }
}
