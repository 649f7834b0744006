package dev.tenon.function;

/**
 * Tests whether a word lies in a range, with no branch: every comparison of a number or date with a constant, and any
 * two of them joined by AND.
 *
 * <p>The words form a circle, and the test is whether {@code value - start}, unsigned, is at most {@code span}. A range
 * of more than half the circle is kept as the outside of the rest, so the span fits a signed word; -1 is the empty span.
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

    /** From {@code min} to {@code max}, both included; empty if they are the wrong way round. */
    public static RangeCheck between(long min, long max) {
        if (min > max) {
            return new RangeCheck(0, -1, 1);
        }
        return max - min >= 0 ? new RangeCheck(min, max - min, 1) : new RangeCheck(max + 1, min - max - 2, 0);
    }

    public RangeCheck complement() {
        return new RangeCheck(start, span, passesInside ^ 1);
    }

    /** Writes the rows that pass, and counts them. */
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

    /** Keeps, in place, those of the rows that pass, and counts them. */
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
