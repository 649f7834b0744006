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

    @Override
    public String kind() {
        return "bitmap";
    }

    @Override
    public boolean mayHaveKeyWithin(Vector bounds) {
        LongRange shared = new LongRange(min, min + span - 1).within((LongVector) bounds);
        if (shared.isEmpty()) {
            return false;
        }
        long first = shared.min() - min;
        long last = shared.max() - min;
        for (int word = (int) (first >>> 6); word <= last >>> 6; word++) {
            long mask = (word == first >>> 6 ? -1L << first : -1L) & (word == last >>> 6 ? -1L >>> ~last : -1L);
            if ((words[word] & mask) != 0) {
                return true;
            }
        }
        return false;
    }
}
