package dev.tenon.function.arithmetic;

/**
 * Overflow detection without a branch per row. A loop ORs {@link #of} over its operands, which gives an upper bound on
 * their absolute values, and tests that bound once. The bound may be up to twice too high, so a batch that fails the
 * test is recomputed with exact checks.
 */
public final class MagnitudeBound {
    private MagnitudeBound() {}

    /** A word whose highest set bit is at least the value's absolute value. */
    public static long of(long value) {
        return value ^ (value << 1);
    }

    /** Whether every value that was ORed into {@code seen} has an absolute value of at most {@code limit}. */
    public static boolean within(long seen, long limit) {
        return seen >= 0 && Long.highestOneBit(seen) <= limit;
    }

    /** Whether every product of one value from each side has an absolute value of at most {@code limit}. */
    static boolean productsWithin(long seenLeft, long seenRight, long limit) {
        return seenRight >= 0 && within(seenLeft, limit / Long.highestOneBit(seenRight | 1));
    }
}
