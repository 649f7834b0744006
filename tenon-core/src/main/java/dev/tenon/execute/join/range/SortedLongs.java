package dev.tenon.execute.join.range;

import dev.tenon.execute.join.match.IndexInput;
import dev.tenon.vector.Scratch;

/**
 * Searches longs that ascend within each group of positions, for a batch of values at a time.
 *
 * <p>A group's range of values is divided evenly into as many buckets as it has positions, and a directory holds the first
 * position of each bucket. So evenly spread values are found in a step or two. What is left is a binary search, in which
 * all rows of the batch take each step together: the loads of one step do not depend on each other, and their cache misses
 * overlap.
 */
final class SortedLongs {
    /** A group of up to this many values has them in a cache line or two, and needs no directory. */
    private static final int SMALL_GROUP = 16;

    private final long[] values;
    private final int[] starts;
    private final int[] directory;

    /** Group g is from {@code starts[g]} to {@code starts[g + 1]}. */
    SortedLongs(long[] values, int[] starts, IndexInput input) {
        this.values = values;
        this.starts = starts;
        input.memory().grow(Integer.BYTES * (values.length + 1L));
        this.directory = new int[values.length + 1];
        for (int group = 0; group + 1 < starts.length; group++) {
            if (starts[group + 1] - starts[group] > SMALL_GROUP) {
                fillDirectory(starts[group], starts[group + 1]);
            }
        }
    }

    /** For each row, the first position of its group whose value is above its cut, or else the group's end. */
    int[] firstAbove(int[] groups, long[] cuts, int count, Scratch scratch) {
        int[] low = scratch.ints(count);
        int[] high = scratch.ints(count);
        int[] open = scratch.ints(count);
        findBuckets(groups, cuts, count, low, high);
        int remaining = 0;
        for (int row = 0; row < count; row++) {
            open[remaining] = row;
            remaining += (low[row] - high[row]) >>> 31;
        }
        remaining = settleByEnds(open, remaining, cuts, low, high);
        while (remaining > 0) {
            remaining = halve(open, remaining, cuts, low, high);
        }
        return low;
    }

    private void findBuckets(int[] groups, long[] cuts, int count, int[] low, int[] high) {
        for (int row = 0; row < count; row++) {
            low[row] = starts[groups[row]];
            high[row] = starts[groups[row] + 1];
        }
        for (int row = 0; row < count; row++) {
            int start = low[row];
            int end = high[row];
            if (end - start > SMALL_GROUP) {
                int bucket = bucketOf(cuts[row], start, end, bucketsPerUnit(start, end));
                low[row] = directory[bucket];
                high[row] = directory[bucket + 1];
            }
        }
    }

    /** Ends the searches whose cut is outside their bucket's values, as it always is if those are all equal. */
    private int settleByEnds(int[] open, int count, long[] cuts, int[] low, int[] high) {
        int kept = 0;
        for (int i = 0; i < count; i++) {
            int row = open[i];
            int length = high[row] - low[row];
            int allAbove = lessMask(cuts[row], values[low[row]]);
            int anyAbove = lessMask(cuts[row], values[high[row] - 1]);
            low[row] += length & ~anyAbove;
            high[row] -= length & allAbove;
            open[kept] = row;
            kept += anyAbove & ~allAbove & 1;
        }
        return kept;
    }

    /** One step of each open row's search, without a branch to mispredict. Returns how many stay open. */
    private int halve(int[] open, int count, long[] cuts, int[] low, int[] high) {
        int kept = 0;
        for (int i = 0; i < count; i++) {
            int row = open[i];
            int from = low[row];
            int to = high[row];
            int middle = (from + to) >>> 1;
            int above = lessMask(cuts[row], values[middle]);
            from += (middle + 1 - from) & ~above;
            to += (middle - to) & above;
            low[row] = from;
            high[row] = to;
            open[kept] = row;
            kept += (from - to) >>> 31;
        }
        return kept;
    }

    /** The entry after a group's last bucket is its end, which is also where the next group's first bucket starts. */
    private void fillDirectory(int start, int end) {
        double scale = bucketsPerUnit(start, end);
        int filled = start;
        for (int position = start; position < end; position++) {
            for (int bucket = bucketOf(values[position], start, end, scale); filled <= bucket; filled++) {
                directory[filled] = position;
            }
        }
        for (; filled <= end; filled++) {
            directory[filled] = end;
        }
    }

    private double bucketsPerUnit(int start, int end) {
        return (end - start) / ((double) values[end - 1] - (double) values[start] + 1);
    }

    /** Rounding does no harm: all that a search needs is that a greater value never has an earlier bucket. */
    private int bucketOf(long value, int start, int end, double scale) {
        int offset = (int) (((double) value - (double) values[start]) * scale);
        return start + Math.max(0, Math.min(end - start - 1, offset));
    }

    /** All ones if {@code left < right}, and otherwise 0: the sign of the difference, corrected for its overflow. */
    private static int lessMask(long left, long right) {
        long difference = left - right;
        return (int) ((difference ^ ((left ^ right) & (difference ^ left))) >> 63);
    }
}
