package dev.tenon.vector;

/** An exact filter on integer keys: one bit for each value from the smallest key to the largest. */
public final class BitmapKeyFilter implements KeyFilter {
    private static final long serialVersionUID = 1L;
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
        return Long.highestOneBit(2 * (range.span() / Long.SIZE + 1) - 1) * Long.BYTES;
    }

    @Override
    public int selectValues(Vector rows, int[] selected, Scratch scratch) {
        long[] values = ((LongVector) rows).values();
        int found = selectByBit(values, rows.size(), selected);
        int count = 0;
        for (int i = 0; i < found; i++) {
            long offset = values[selected[i]] - min;
            selected[count] = selected[i];
            count += (int) ((~offset & (offset - span)) >>> 63);
        }
        return count;
    }

    /** A value outside the range wraps around to some bit, so the loop needs no range or bounds check. */
    private int selectByBit(long[] values, int size, int[] selected) {
        long[] bits = words;
        long least = min;
        int count = 0;
        for (int row = 0; row < size; row++) {
            long offset = values[row] - least;
            selected[count] = row;
            count += (int) (bits[(int) (offset >>> 6) & (bits.length - 1)] >>> offset) & 1;
        }
        return count;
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
