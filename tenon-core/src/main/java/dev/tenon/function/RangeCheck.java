package dev.tenon.function;

/**
 * A branch-free test of whether a {@code long} is within a range. It implements every comparison of a number or date
 * with a constant, and the AND of two such comparisons.
 *
 * <p>The test is {@code value - start <= span} in unsigned, wrapping arithmetic. A range that covers more than half of
 * all values is stored as the complement of the rest, so that the span fits a signed long. A span of -1 is empty.
 */
public final class RangeCheck {
    private final long start;
    private final long span;

    /** 1 to pass the values in the span, 0 to pass those outside it. */
    private final int passesInside;

    private RangeCheck(long start, long span, int passesInside) {
        this.start = start;
        this.span = span;
        this.passesInside = passesInside;
    }

    /** The inclusive range from {@code min} to {@code max}; empty if {@code min > max}. */
    public static RangeCheck between(long min, long max) {
        if (min > max) {
            return new RangeCheck(0, -1, 1);
        }
        return max - min >= 0 ? new RangeCheck(min, max - min, 1) : new RangeCheck(max + 1, min - max - 2, 0);
    }

    public RangeCheck complement() {
        return new RangeCheck(start, span, passesInside ^ 1);
    }

    /** Writes the passing row numbers, and returns their count. */
    public int select(long[] values, int count, int[] selected) {
        long first = start;
        long width = span;
        int flip = passesInside;
        int found = 0;
        for (int row = 0; row < count; row++) {
            long distance = values[row] - first;
            selected[found] = row;
            found += (int) ((distance | (width - distance)) >>> 63) ^ flip;
        }
        return found;
    }

    /** Narrows a selection in place, and returns its new length. */
    public int refine(long[] values, int[] rows, int count) {
        long first = start;
        long width = span;
        int flip = passesInside;
        int found = 0;
        for (int i = 0; i < count; i++) {
            int row = rows[i];
            long distance = values[row] - first;
            rows[found] = row;
            found += (int) ((distance | (width - distance)) >>> 63) ^ flip;
        }
        return found;
    }
}
