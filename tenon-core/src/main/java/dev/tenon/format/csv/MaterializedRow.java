package dev.tenon.format.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * A row copied out of the scanner's buffer, with only the start and the end of a long cell. The cell of column {@code c} runs
 * from {@code bounds[c]} up to {@code bounds[c + 1]}.
 */
record MaterializedRow(long line, byte[] bytes, int[] bounds) {
    /** Far more than any label or number takes. */
    private static final int MAX_CELL_BYTES = 1024;

    static MaterializedRow of(RowScanner rows, int row, int width) {
        Records records = rows.records();
        int[] bounds = new int[width + 1];
        for (int column = 0; column < width; column++) {
            int field = rows.field(row, column);
            int length = field == RowScanner.MISSING ? 0 : records.end(field) - records.start(field);
            bounds[column + 1] = bounds[column] + Math.min(length, MAX_CELL_BYTES);
        }
        byte[] bytes = new byte[bounds[width]];
        for (int column = 0; column < width && rows.field(row, column) != RowScanner.MISSING; column++) {
            int field = rows.field(row, column);
            int tail = (bounds[column + 1] - bounds[column]) / 2;
            int head = bounds[column + 1] - bounds[column] - tail;
            System.arraycopy(records.data(), records.start(field), bytes, bounds[column], head);
            System.arraycopy(records.data(), records.end(field) - tail, bytes, bounds[column] + head, tail);
        }
        return new MaterializedRow(rows.line(row), bytes, bounds);
    }

    /** For a row whose line was numbered {@code lineShift} too low. */
    MaterializedRow shifted(long lineShift) {
        return new MaterializedRow(line + lineShift, bytes, bounds);
    }

    int width() {
        return bounds.length - 1;
    }

    String cell(int column) {
        return new String(bytes, bounds[column], bounds[column + 1] - bounds[column], UTF_8).strip();
    }
}
