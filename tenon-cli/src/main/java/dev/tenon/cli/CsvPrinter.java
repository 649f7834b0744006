package dev.tenon.cli;

import static java.util.Objects.requireNonNull;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import dev.tenon.session.ColumnInfo;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes values exactly, under a header. NULL is an empty field and the empty string is {@code ""}. */
final class CsvPrinter implements RowPrinter {
    private final CsvWriter csv;

    CsvPrinter(List<ColumnInfo> columns, Writer out) throws IOException {
        // With no buffer of its own, every row before an error reaches the output whole.
        csv = CsvWriter.builder()
                .bufferSize(0)
                .lineDelimiter(LineDelimiter.LF)
                .quoteStrategy(QuoteStrategies.EMPTY)
                .build(out);
        print(columns.stream().map(ColumnInfo::name).toArray(String[]::new));
    }

    @Override
    public void print(@Nullable String[] row) throws IOException {
        try {
            csv.writeRecord(row);
        } catch (UncheckedIOException failure) {
            throw requireNonNull(failure.getCause());
        }
    }
}
