package dev.tenon.execute.join.range;

import dev.tenon.error.Cancellation;
import dev.tenon.vector.Hashing;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A k-d tree over points of {@linkplain OrderCodes codes}, which finds the points whose codes are all above given cuts. Each
 * group of positions is a tree of its own.
 *
 * <p>The tree has no pointers: a node is a range of positions, and its children are the two halves. It holds the greatest code of
 * each half in each dimension, and is stored by its middle position, since no two middles are closer than half a leaf.
 */
final class KdTree {
    /** A leaf's codes in one dimension take two cache lines. */
    private static final int MAX_LEAF = 16;

    private static final int MIN_LEAF = MAX_LEAF / 2;

    /** Smaller ranges are split without a check for cancellation. */
    private static final int CHECKED_RANGE = 1 << 14;

    private final long[][] codes;
    private final int[] rows;
    private final long[] maxima;
    private final @Nullable IntPredicate isFinished;

    /**
     * {@link #split} reorders the arrays, which give each position's codes and row.
     *
     * @param isFinished if given, tells the rows that need not be found again
     */
    KdTree(long[][] codes, int[] rows, @Nullable IntPredicate isFinished) {
        this.codes = codes;
        this.rows = rows;
        this.isFinished = isFinished;
        this.maxima = new long[Math.toIntExact(bytesFor(rows.length, codes.length) / Long.BYTES)];
    }

    static long bytesFor(int rows, int dimensions) {
        return (rows / MIN_LEAF + 1L) * 2 * dimensions * Long.BYTES;
    }

    /** Builds the tree of one group, whose nodes at depth d are split in {@code dimensions[d]}. */
    void split(int from, int to, int[] dimensions, int depth, Cancellation cancellation) {
        if (to - from <= MAX_LEAF) {
            return;
        } else if (to - from > CHECKED_RANGE) {
            cancellation.check();
        }
        int middle = (from + to) >>> 1;
        select(codes[dimensions[depth]], from, to, middle);
        split(from, middle, dimensions, depth + 1, cancellation);
        split(middle, to, dimensions, depth + 1, cancellation);
        for (int dimension = 0; dimension < codes.length; dimension++) {
            maxima[node(middle) + dimension] = maximum(dimension, from, middle);
            maxima[node(middle) + codes.length + dimension] = maximum(dimension, middle, to);
        }
    }

    /** Narrows the range of a node, {@code from[row]} to {@code to[row]}, for as long as only one half can have matches. */
    void narrow(long[] cuts, int[] from, int[] to, int row) {
        int low = from[row];
        int high = to[row];
        while (high - low > MAX_LEAF) {
            int middle = (low + high) >>> 1;
            boolean inFirst = mayMatch(cuts, node(middle));
            boolean inSecond = mayMatch(cuts, node(middle) + codes.length);
            if (inFirst && inSecond) {
                break;
            }
            low = inFirst ? low : middle;
            high = inSecond ? high : middle;
        }
        from[row] = low;
        to[row] = high;
    }

    /** The first position from {@code first} on in the range of a node whose codes are above the cuts, or else {@code to}. */
    int firstAbove(long[] cuts, int first, int from, int to) {
        if (to - from <= MAX_LEAF) {
            return scan(cuts, Math.max(first, from), to);
        }
        int middle = (from + to) >>> 1;
        int found = first < middle ? firstInHalf(cuts, first, from, middle, node(middle)) : middle;
        return found < middle ? found : firstInHalf(cuts, first, middle, to, node(middle) + codes.length);
    }

    /** As {@link #firstAbove}, by testing each position. */
    int scan(long[] cuts, int from, int to) {
        int position = from;
        while (position < to
                && !(isAbove(cuts, position) && (isFinished == null || !isFinished.test(rows[position])))) {
            position++;
        }
        return position;
    }

    /** Also closes a half whose rows are all finished. Threads may race there, since a row stays finished. */
    private int firstInHalf(long[] cuts, int first, int from, int to, int half) {
        if (!mayMatch(cuts, half)) {
            return to;
        }
        int found = firstAbove(cuts, first, from, to);
        if (found == to && isFinished != null && areFinished(from, to, isFinished)) {
            maxima[half] = OrderCodes.BEFORE_ALL;
        }
        return found;
    }

    private boolean mayMatch(long[] cuts, int half) {
        boolean mayMatch = true;
        for (int dimension = 0; dimension < cuts.length; dimension++) {
            mayMatch &= maxima[half + dimension] > cuts[dimension];
        }
        return mayMatch;
    }

    private boolean areFinished(int from, int to, IntPredicate test) {
        if (to - from > MAX_LEAF) {
            int node = node((from + to) >>> 1);
            return maxima[node] == OrderCodes.BEFORE_ALL && maxima[node + codes.length] == OrderCodes.BEFORE_ALL;
        }
        int position = from;
        while (position < to && test.test(rows[position])) {
            position++;
        }
        return position == to;
    }

    private boolean isAbove(long[] cuts, int position) {
        boolean isAbove = true;
        for (int dimension = 0; dimension < cuts.length; dimension++) {
            isAbove &= codes[dimension][position] > cuts[dimension];
        }
        return isAbove;
    }

    private long maximum(int dimension, int from, int to) {
        if (to - from > MAX_LEAF) {
            int node = node((from + to) >>> 1);
            return Math.max(maxima[node + dimension], maxima[node + codes.length + dimension]);
        }
        long maximum = OrderCodes.BEFORE_ALL;
        for (int position = from; position < to; position++) {
            maximum = Math.max(maximum, codes[dimension][position]);
        }
        return maximum;
    }

    private int node(int middle) {
        return middle / MIN_LEAF * 2 * codes.length;
    }

    /** Quickselect: moves the points so that no key before {@code wanted} is greater than one from there on. */
    private void select(long[] keys, int from, int to, int wanted) {
        int low = from;
        int high = to - 1;
        while (low < high) {
            long pivot = pivot(keys, low, high);
            int left = low;
            int right = high;
            while (left <= right) {
                while (keys[left] < pivot) {
                    left++;
                }
                while (keys[right] > pivot) {
                    right--;
                }
                if (left <= right) {
                    swap(left++, right--);
                }
            }
            low = wanted > right ? left : low;
            high = wanted < left ? right : high;
        }
    }

    /** The median of three keys, one at a hashed position, so that no regular order of the rows makes it bad every time. */
    private static long pivot(long[] keys, int low, int high) {
        long any = keys[low + Math.floorMod(Hashing.mix(((long) low << Integer.SIZE) | high), high - low + 1)];
        long middle = keys[(low + high) >>> 1];
        return Math.max(Math.min(any, middle), Math.min(Math.max(any, middle), keys[high]));
    }

    private void swap(int one, int other) {
        for (long[] dimension : codes) {
            long code = dimension[one];
            dimension[one] = dimension[other];
            dimension[other] = code;
        }
        int row = rows[one];
        rows[one] = rows[other];
        rows[other] = row;
    }
}
