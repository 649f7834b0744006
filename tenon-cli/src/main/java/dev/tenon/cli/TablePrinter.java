package dev.tenon.cli;

import dev.tenon.session.ColumnInfo;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Prints a result as a box of aligned columns. It buffers one page of rows to measure them; if a later page needs more
 * room, the columns widen from there on. No value is truncated.
 */
final class TablePrinter implements RowPrinter {
    /** Enough to align any result that is read by eye, and few enough to appear at once. */
    private static final int PAGE_ROWS = 1000;

    /** A page of long values ends sooner, since it is held outside the memory limit. */
    private static final long PAGE_CHARACTERS = 1 << 20;
    /** A value longer than a wide screen pushes out its own row, and does not pad all the others. */
    private static final int MAX_PADDED_WIDTH = 200;

    private final List<Boolean> numeric;
    private final Writer out;
    private final int[] widths;
    private final String[] header;
    private final List<String[]> page = new ArrayList<>();
    private long pageCharacters;
    private boolean started;
    private boolean widened;

    TablePrinter(List<ColumnInfo> columns, Writer out) {
        this(
                columns.stream().map(ColumnInfo::name).toList(),
                columns.stream().map(TerminalText::isNumber).toList(),
                out);
    }

    TablePrinter(List<String> names, List<Boolean> numeric, Writer out) {
        this.numeric = numeric;
        this.out = out;
        this.widths = new int[names.size()];
        this.header = measure(names.toArray(String[]::new));
    }

    @Override
    public void print(@Nullable String[] row) throws IOException {
        String[] cells = measure(row);
        page.add(cells);
        for (String cell : cells) {
            pageCharacters += cell.length();
        }
        if (page.size() == PAGE_ROWS || pageCharacters >= PAGE_CHARACTERS) {
            writePage();
        }
    }

    @Override
    public void finish() throws IOException {
        writePage();
        writeRule("└", "┴", "┘");
    }

    private String[] measure(@Nullable String[] row) {
        String[] cells = new String[row.length];
        for (int column = 0; column < row.length; column++) {
            cells[column] = TerminalText.visible(row[column]);
            int width = Math.min(TerminalText.width(cells[column]), MAX_PADDED_WIDTH);
            widened |= width > widths[column];
            widths[column] = Math.max(widths[column], width);
        }
        return cells;
    }

    private void writePage() throws IOException {
        if (!started) {
            writeRule("┌", "┬", "┐");
            writeRow(header);
        }
        if (!started || widened) {
            writeRule("├", "┼", "┤");
        }
        started = true;
        widened = false;
        for (String[] cells : page) {
            writeRow(cells);
        }
        page.clear();
        pageCharacters = 0;
        out.flush();
    }

    private void writeRow(String[] cells) throws IOException {
        StringBuilder line = new StringBuilder();
        for (int column = 0; column < cells.length; column++) {
            String padding = " ".repeat(Math.max(0, widths[column] - TerminalText.width(cells[column])));
            boolean right = numeric.get(column);
            line.append("│ ")
                    .append(right ? padding : cells[column])
                    .append(right ? cells[column] : padding)
                    .append(' ');
        }
        out.append(line).append("│\n");
    }

    private void writeRule(String left, String middle, String right) throws IOException {
        out.write(Arrays.stream(widths)
                .mapToObj(width -> "─".repeat(width + 2))
                .collect(Collectors.joining(middle, left, right + "\n")));
    }
}
