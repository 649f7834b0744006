package dev.tenon.cli;

import static java.util.Objects.requireNonNull;

import dev.tenon.session.ColumnInfo;
import dev.tenon.session.Result;
import java.io.IOException;
import java.io.Writer;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The values of {@code --format}. Each prints rows as they arrive. */
enum OutputFormat {
    TABLE,
    CSV,
    EXCEL,
    JSON,
    MARKDOWN;

    /** Prints the whole result, passes each row to the observer, and returns the number of rows. */
    long print(Result result, Writer out, Consumer<@Nullable String[]> observer) throws IOException {
        List<ColumnInfo> columns = result.columns();
        RowPrinter printer = switch (this) {
            case TABLE ->
                switch (result.kind()) {
                    case ROWS -> new TablePrinter(columns, out);
                    case PLAN -> row -> out.write(TerminalText.visibleLines(requireNonNull(row[0])) + "\n");
                    case ADVICE -> new AdvicePrinter(columns, out);
                    case COMPARISON -> new ComparisonPrinter(columns, out);
                };
            case CSV, EXCEL -> new CsvPrinter(columns, out, this == EXCEL);
            case JSON -> new JsonPrinter(columns, out);
            case MARKDOWN -> new MarkdownPrinter(columns, out, result.kind() == Result.Kind.ADVICE);
        };
        long count = 0;
        for (; result.next(); count++) {
            @Nullable String[] row = texts(result);
            observer.accept(row);
            printer.print(this == JSON ? JsonPrinter.withNestedAsJson(result, row) : row);
        }
        printer.finish();
        return count;
    }

    /** The values of the current row. */
    static @Nullable String[] texts(Result result) {
        @Nullable String[] row = new String[result.columns().size()];
        Arrays.setAll(row, result::getString);
        return row;
    }

    boolean isForPeople() {
        return this == TABLE || this == MARKDOWN;
    }
}
