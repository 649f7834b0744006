package dev.tenon.format.csv;

import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The line on which the last row of some rows starts, and whether it is labelled as a spreadsheet's row of totals. */
record LastRow(long line, boolean isTotal) {
    static final LastRow NONE = new LastRow(0, false);

    private static final Pattern TOTAL = Pattern.compile("((grand )?totals?|sum):?", Pattern.CASE_INSENSITIVE);

    static LastRow of(RowScanner rows, int count, int width) {
        return new LastRow(
                rows.line(count - 1),
                IntStream.range(0, width)
                        .map(column -> rows.field(count - 1, column))
                        .filter(field ->
                                field != RowScanner.MISSING && !rows.records().isBlank(field))
                        .mapToObj(rows.records()::text)
                        .limit(2)
                        .anyMatch(cell -> TOTAL.matcher(cell.strip()).matches()));
    }
}
