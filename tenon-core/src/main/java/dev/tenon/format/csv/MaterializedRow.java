package dev.tenon.format.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** A row that outlives the scanner's buffer. The cell of column {@code c} runs from {@code bounds[2 * c]} up to the next bound. */
record MaterializedRow(long line, byte[] bytes, int[] bounds) {
    static MaterializedRow of(RowScanner rows, int row, int width) {
        Records records = rows.records();
        int origin = records.start(rows.field(row, 0));
        int[] bounds = new int[2 * width];
        int length = 0;
        for (int column = 0; column < width && rows.field(row, column) != RowScanner.MISSING; column++) {
            length = records.end(rows.field(row, column)) - origin;
            bounds[2 * column] = records.start(rows.field(row, column)) - origin;
            bounds[2 * column + 1] = length;
        }
        return new MaterializedRow(rows.line(row), Arrays.copyOfRange(records.data(), origin, origin + length), bounds);
    }

    /** For a row whose line was numbered {@code lineShift} too low. */
    MaterializedRow shifted(long lineShift) {
        return new MaterializedRow(line + lineShift, bytes, bounds);
    }

    int width() {
        return bounds.length / 2;
    }

    String cell(int column) {
        return new String(bytes, bounds[2 * column], bounds[2 * column + 1] - bounds[2 * column], UTF_8).strip();
    }
}
