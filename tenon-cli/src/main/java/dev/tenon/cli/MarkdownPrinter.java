package dev.tenon.cli;

import dev.tenon.session.ColumnInfo;
import dev.tenon.session.SqlTools;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Prints a result as a GitHub-flavoured Markdown table. Values are escaped, so that none becomes markup, HTML or
 * another cell.
 */
final class MarkdownPrinter implements RowPrinter {
    /** An underscore between letters or digits means nothing, and is left alone for the sake of names like order_id. */
    private static final Pattern MARKUP =
            Pattern.compile("[\\\\|*`\\[\\]<>&~$]|(?<![\\p{L}\\p{N}])_|_(?![\\p{L}\\p{N}])");

    private final Writer out;

    /** The column that holds SQL, or -1. A table cannot show a tab or a line break within its strings. */
    private final int fix;

    MarkdownPrinter(List<ColumnInfo> columns, Writer out, boolean isAdvice) throws IOException {
        List<String> names = columns.stream().map(ColumnInfo::name).toList();
        this.out = out;
        this.fix = isAdvice ? names.indexOf("fix") : -1;
        writeRow(names.stream().map(MarkdownPrinter::escaped));
        writeRow(columns.stream().map(column -> TerminalText.isNumber(column) ? "---:" : "---"));
    }

    @Override
    public void print(@Nullable String[] row) throws IOException {
        writeRow(IntStream.range(0, row.length).mapToObj(column -> {
            String value = row[column];
            return value == null ? "NULL" : escaped(column == fix ? SqlTools.escapeStringLiterals(value) : value);
        }));
    }

    private void writeRow(Stream<String> cells) throws IOException {
        out.write(cells.collect(Collectors.joining(" | ", "| ", " |\n")));
    }

    private static String escaped(String value) {
        return TerminalText.visible(MARKUP.matcher(value).replaceAll("\\\\$0").replaceAll("\r?\n", "<br>"));
    }
}
