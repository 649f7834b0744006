package dev.tenon.cli;

import dev.tenon.cli.report.Advice;
import dev.tenon.session.ColumnInfo;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prints the findings of ADVISE as paragraphs, not as a table, so that a fix can be copied from the terminal. */
final class AdvicePrinter implements RowPrinter {
    private static final int WIDTH = 100;
    private static final String INDENT = "   ";

    private final List<ColumnInfo> columns;
    private final Writer out;
    private int count;

    AdvicePrinter(List<ColumnInfo> columns, Writer out) {
        this.columns = columns;
        this.out = out;
    }

    @Override
    public void print(@Nullable String[] row) throws IOException {
        Advice advice = Advice.of(columns, row);
        out.write((count > 0 ? "\n" : "") + ++count + ". " + advice.finding() + " (" + advice.impact() + ")\n");
        writeWrapped(advice.evidence());
        writeWrapped(advice.verification());
        if (!advice.fix().isEmpty()) {
            // Not indented, since a line break may be inside a string.
            out.write("\n" + TerminalText.visibleSql(advice.fix()) + "\n");
        }
    }

    @Override
    public void finish() throws IOException {
        if (count == 0) {
            out.write(
                    columns.stream().anyMatch(column -> column.name().equals("speedup"))
                            ? "No findings whose fix helps.\n"
                            : "No findings.\n");
        }
    }

    private void writeWrapped(String text) throws IOException {
        StringBuilder line = new StringBuilder();
        for (String word : TerminalText.visible(text).split(" ", -1)) {
            if (!line.isEmpty() && INDENT.length() + line.length() + word.length() >= WIDTH) {
                out.write(INDENT + line + "\n");
                line.setLength(0);
            }
            line.append(line.isEmpty() ? "" : " ").append(word);
        }
        out.write(line.isEmpty() ? "" : INDENT + line + "\n");
    }
}
