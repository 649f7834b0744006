package dev.tenon.cli;

import static java.util.Objects.requireNonNull;

import dev.tenon.session.ColumnInfo;
import dev.tenon.session.Result;
import java.io.IOException;
import java.io.Writer;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values of {@code --format}. Each prints rows as they arrive. */
enum Format {
    TABLE,
    CSV,
    JSON,
    MARKDOWN;

    /** Prints the whole result, and counts its rows. */
    long print(Result result, Writer out) throws IOException {
        List<ColumnInfo> columns = result.columns();
        RowPrinter printer = switch (this) {
            case TABLE ->
                result.isPlan()
                        ? row -> out.write(Cells.visibleLines(requireNonNull(row[0])) + "\n")
                        : new TablePrinter(columns, out);
            case CSV -> new CsvPrinter(columns, out);
            case JSON -> new JsonPrinter(columns, out);
            case MARKDOWN -> new MarkdownPrinter(columns, out);
        };
        long count = 0;
        for (; result.next(); count++) {
            @Nullable String[] row = new String[columns.size()];
            Arrays.setAll(row, result::getString);
            printer.print(row);
        }
        printer.finish();
        return count;
    }

    boolean isForPeople() {
        return this == TABLE || this == MARKDOWN;
    }
}
