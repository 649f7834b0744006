package dev.tenon.format.csv;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How the last two rows seen begin, which is enough to know a spreadsheet's row of totals below numbers or dates. */
final class LastRows {
    private static final Pattern TOTAL = Pattern.compile("((grand )?totals?|sum):?", Pattern.CASE_INSENSITIVE);

    private @Nullable FirstCell previous;
    private @Nullable FirstCell last;

    private record FirstCell(String text, long line) {}

    void add(RowScanner rows, int count) {
        for (int row = Math.max(0, count - 2); row < count; row++) {
            add(new FirstCell(rows.records().text(rows.field(row, 0)).strip(), rows.line(row)), 0);
        }
    }

    /** Takes in later rows, whose lines were numbered {@code lineShift} too low. */
    void add(LastRows later, long lineShift) {
        add(later.previous, lineShift);
        add(later.last, lineShift);
    }

    /** The line of the row of totals, or 0 if the rows do not end with one. */
    long totalLine() {
        return previous != null
                        && last != null
                        && Sniffer.isValue(previous.text())
                        && TOTAL.matcher(last.text()).matches()
                ? last.line()
                : 0;
    }

    private void add(@Nullable FirstCell cell, long lineShift) {
        if (cell != null) {
            previous = last;
            last = new FirstCell(cell.text(), cell.line() + lineShift);
        }
    }
}
