package dev.tenon.cli;

import dev.tenon.session.ColumnInfo;
import java.io.IOException;
import java.io.Writer;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes a GitHub-flavoured table in which no value can become markup, HTML or another cell. */
final class MarkdownPrinter implements RowPrinter {
    /** An underscore between letters or digits means nothing, and is left alone for the sake of names like order_id. */
    private static final Pattern MARKUP =
            Pattern.compile("[\\\\|*`\\[\\]<>&~$]|(?<![\\p{L}\\p{N}])_|_(?![\\p{L}\\p{N}])");

    private final Writer out;

    MarkdownPrinter(List<ColumnInfo> columns, Writer out) throws IOException {
        this.out = out;
        print(columns.stream().map(ColumnInfo::name).toArray(String[]::new));
        writeRow(columns.stream().map(column -> Cells.isNumber(column) ? "---:" : "---"));
    }

    @Override
    public void print(@Nullable String[] row) throws IOException {
        writeRow(Arrays.stream(row).map(value -> value == null ? "NULL" : escaped(value)));
    }

    private void writeRow(Stream<String> cells) throws IOException {
        out.write(cells.collect(Collectors.joining(" | ", "| ", " |\n")));
    }

    private static String escaped(String value) {
        return Cells.visible(MARKUP.matcher(value).replaceAll("\\\\$0").replaceAll("\r?\n", "<br>"));
    }
}
