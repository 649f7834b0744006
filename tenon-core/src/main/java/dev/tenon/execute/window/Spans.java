package dev.tenon.execute.window;

/**
 * The frames of consecutive rows. Each is {@code perRow} ranges of positions, in ascending order: one, or more where
 * EXCLUDE cuts a hole. A range includes its start and not its end, and may be empty.
 */
record Spans(int rows, int perRow, int[] starts, int[] ends) {
    Spans(int rows, int perRow) {
        this(rows, perRow, new int[rows * perRow], new int[rows * perRow]);
    }

    void set(int row, int piece, int start, int end) {
        starts[row * perRow + piece] = start;
        ends[row * perRow + piece] = Math.max(start, end);
    }
}
