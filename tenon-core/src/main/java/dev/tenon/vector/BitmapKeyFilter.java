package dev.tenon.vector;

/** One bit for each long between the least key and the greatest, and so exact. One more bit, never set, stands for all others. */
public final class BitmapKeyFilter implements KeyFilter {
    private final long min;
    private final long span;
    private final long[] words;

    /** An empty filter, for keys in this range. */
    public BitmapKeyFilter(LongRange range) {
        min = range.min();
        span = range.span();
        words = new long[Capacity.checked(bytesFor(range) / Long.BYTES)];
    }

    @Override
    public void add(Vector keys) {
        long[] values = ((LongVector) keys).values();
        boolean[] nulls = keys.nulls();
        for (int row = 0; row < keys.size(); row++) {
            if (nulls == null || !nulls[row]) {
                long bit = values[row] - min;
                words[(int) (bit >>> 6)] |= 1L << bit;
            }
        }
    }

    public static long bytesFor(LongRange range) {
        return (range.span() / Long.SIZE + 1) * Long.BYTES;
    }

    @Override
    public int[] test(Vector rows, Scratch scratch) {
        long[] values = ((LongVector) rows).values();
        int[] passes = scratch.ints(rows.size());
        for (int row = 0; row < rows.size(); row++) {
            long bit = LongRange.clamp(values[row] - min, span, span);
            passes[row] = (int) (words[(int) (bit >>> 6)] >>> bit) & 1;
        }
        return passes;
    }
}
