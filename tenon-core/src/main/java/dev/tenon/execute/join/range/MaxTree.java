package dev.tenon.execute.join.range;

import java.util.ArrayList;
import java.util.List;

/**
 * A tree of maxima, which finds the next value above a threshold in O(log n). Level 0 holds the values, and each entry of
 * another level is the greatest of 16 entries of the level below.
 *
 * <p>Threads may remove values while others search. Entries only ever fall, so a search that reads an old one takes a few more
 * steps and misses no value.
 */
final class MaxTree {
    private static final int FAN_OUT_BITS = 4;
    private static final int FAN_OUT = 1 << FAN_OUT_BITS;

    private final long[][] levels;

    /** Takes over the array. The other levels need less than a byte more for each value. */
    MaxTree(long[] values) {
        List<long[]> all = new ArrayList<>(List.of(values));
        for (long[] below = values; below.length > FAN_OUT; below = all.get(all.size() - 1)) {
            long[] level = new long[(below.length + FAN_OUT - 1) >>> FAN_OUT_BITS];
            for (int node = 0; node < level.length; node++) {
                level[node] = greatestChild(below, node);
            }
            all.add(level);
        }
        levels = all.toArray(long[][]::new);
    }

    /** The first position from {@code from} on whose value is above the threshold, or {@code end} if none is before that. */
    int firstAbove(long threshold, int from, int end) {
        int level = 0;
        int node = from;
        while ((long) node << (FAN_OUT_BITS * level) < end) {
            if (levels[level][node] <= threshold) {
                node++;
                for (; node % FAN_OUT == 0 && level + 1 < levels.length; level++) {
                    node >>>= FAN_OUT_BITS;
                }
            } else if (level == 0) {
                return node;
            } else {
                level--;
                node <<= FAN_OUT_BITS;
            }
        }
        return end;
    }

    /** No later search finds this position. */
    synchronized void remove(int position) {
        levels[0][position] = Long.MIN_VALUE;
        int node = position;
        for (int level = 1; level < levels.length; level++) {
            node >>>= FAN_OUT_BITS;
            long greatest = greatestChild(levels[level - 1], node);
            if (greatest == levels[level][node]) {
                return;
            }
            levels[level][node] = greatest;
        }
    }

    private static long greatestChild(long[] below, int node) {
        int first = node << FAN_OUT_BITS;
        long greatest = Long.MIN_VALUE;
        for (int child = first; child < Math.min(below.length, first + FAN_OUT); child++) {
            greatest = Math.max(greatest, below[child]);
        }
        return greatest;
    }
}
