package dev.tenon.function.arithmetic;

/** {@code x * factor + offset} on longs: the one loop behind negation, rescaling and arithmetic with a constant. */
final class LinearMap {
    private final long factor;
    private final long offset;

    /** The inputs no further from zero than this cannot overflow; negative if there are none. */
    private final long safeInput;

    /** Neither constant is {@link Long#MIN_VALUE}. */
    LinearMap(long factor, long offset, ExactRange results) {
        this.factor = factor;
        this.offset = offset;
        safeInput = Math.floorDiv(results.maxLong() - Math.abs(offset), Math.max(1, Math.abs(factor)));
    }

    /** False if some result may be out of range, and then the results mean nothing. */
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
