package dev.tenon.cli;

import static java.util.Objects.requireNonNull;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import dev.tenon.session.ColumnInfo;
import dev.tenon.session.SqlTools;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Prints a result as CSV with a header. NULL is an empty field and the empty string is {@code ""}. For spreadsheets,
 * see {@link SqlTools#spreadsheetCell}.
 */
final class CsvPrinter implements RowPrinter {
    private final CsvWriter csv;

    private final List<ColumnInfo> columns;
    private final boolean forSpreadsheets;

    CsvPrinter(List<ColumnInfo> columns, Writer out, boolean forSpreadsheets) throws IOException {
        this.columns = columns;
        this.forSpreadsheets = forSpreadsheets;
        out.write(forSpreadsheets ? SqlTools.BYTE_ORDER_MARK : "");
        // With no buffer of its own, every row before an error reaches the output whole.
        csv = CsvWriter.builder()
                .bufferSize(0)
                .lineDelimiter(forSpreadsheets ? LineDelimiter.CRLF : LineDelimiter.LF)
                .quoteStrategy(QuoteStrategies.EMPTY)
                .build(out);
        write(columns.stream().map(column -> spelled(column.name(), false)).toArray(String[]::new));
    }

    @Override
    public void print(@Nullable String[] row) throws IOException {
        @Nullable String[] cells = new String[row.length];
        Arrays.setAll(cells, column -> spelled(row[column], TerminalText.isNumber(columns.get(column))));
        write(cells);
    }

    private @Nullable String spelled(@Nullable String value, boolean isNumber) {
        return forSpreadsheets && value != null ? SqlTools.spreadsheetCell(value, isNumber) : value;
    }

    private void write(@Nullable String[] cells) throws IOException {
        try {
            csv.writeRecord(cells);
        } catch (UncheckedIOException failure) {
            throw requireNonNull(failure.getCause());
        }
    }
}
