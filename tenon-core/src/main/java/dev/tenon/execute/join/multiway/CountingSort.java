package dev.tenon.execute.join.multiway;

import dev.tenon.execute.pipeline.Morsels;
import dev.tenon.execute.pipeline.Parallel;

/** A stable, parallel counting sort of values by ids. */
final class CountingSort {
    /** A thread's slice of the rows has a histogram of its own, which must be far smaller than the slice to pay. */
    private static final int MIN_ROWS_PER_ID = 4;

    private static final int MIN_SLICE_ROWS = 1 << 17;

    private CountingSort() {}

    /**
     * Returns the values in the order of their ids, which are at the same positions.
     *
     * @param starts receives the position of each id's first value, and then the number of values
     */
    static int[] sort(int[] values, int[] ids, int[] starts, Parallel parallel) {
        int idCount = starts.length - 1;
        int sliceLength = (int) Math.min(Integer.MAX_VALUE, Math.max(MIN_SLICE_ROWS, (long) MIN_ROWS_PER_ID * idCount));
        int[][] places = new int[Morsels.count(values.length, sliceLength)][idCount];
        parallel.forRanges(values.length, sliceLength, (from, to) -> count(ids, from, to, places[from / sliceLength]));
        accumulate(places, starts);
        int[] sorted = new int[values.length];
        parallel.forRanges(
                values.length,
                sliceLength,
                (from, to) -> scatter(values, ids, from, to, places[from / sliceLength], sorted));
        return sorted;
    }

    private static void count(int[] ids, int from, int to, int[] counts) {
        for (int i = from; i < to; i++) {
            counts[ids[i]]++;
        }
    }

    /** Turns each slice's counts into the positions at which it writes. */
    private static void accumulate(int[][] places, int[] starts) {
        int place = 0;
        for (int id = 0; id < starts.length - 1; id++) {
            starts[id] = place;
            for (int[] ofSlice : places) {
                int count = ofSlice[id];
                ofSlice[id] = place;
                place += count;
            }
        }
        starts[starts.length - 1] = place;
    }

    private static void scatter(int[] values, int[] ids, int from, int to, int[] places, int[] sorted) {
        for (int i = from; i < to; i++) {
            sorted[places[ids[i]]++] = values[i];
        }
    }
}
