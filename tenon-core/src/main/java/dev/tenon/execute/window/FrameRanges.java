package dev.tenon.execute.window;

import java.util.Arrays;

/**
 * The frames of consecutive rows. Each is {@code perRow} ranges of positions, in ascending order: one, or more where
 * EXCLUDE cuts a hole. A range includes its start and not its end, and may be empty.
 */
record FrameRanges(int rows, int perRow, int[] starts, int[] ends) {
    FrameRanges(int rows, int perRow) {
        this(rows, perRow, new int[rows * perRow], new int[rows * perRow]);
    }

    void set(int row, int range, int start, int end) {
        starts[row * perRow + range] = start;
        ends[row * perRow + range] = Math.max(start, end);
    }

    /** The start and end of each range of one row. */
    int[] of(int row) {
        int[] bounds = new int[2 * perRow];
        Arrays.setAll(bounds, bound -> (bound % 2 == 0 ? starts : ends)[row * perRow + bound / 2]);
        return bounds;
    }
}
