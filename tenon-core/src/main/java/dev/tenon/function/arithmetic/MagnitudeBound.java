package dev.tenon.function.arithmetic;

/**
 * Overflow detection with no branch per row. A loop ORs together {@link #of} each operand, and afterwards asks for a
 * bound on them all. The bound is up to twice too high, so a batch that fails it is done again exactly.
 */
public final class MagnitudeBound {
    private MagnitudeBound() {}

    /** A word whose highest set bit is at least the value's absolute value. */
    public static long of(long value) {
        return value ^ (value << 1);
    }

    /** Whether no value that went into {@code seen} is further than {@code limit} from zero. */
    public static boolean within(long seen, long limit) {
        return seen >= 0 && Long.highestOneBit(seen) <= limit;
    }

    /** Whether no product of a value from each side is further than {@code limit} from zero. */
    static boolean productsWithin(long seenLeft, long seenRight, long limit) {
        return seenRight >= 0 && within(seenLeft, limit / Long.highestOneBit(seenRight | 1));
    }
}
