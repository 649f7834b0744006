package dev.tenon.format.csv;

import static java.util.Objects.requireNonNull;

import dev.tenon.catalog.source.Split;
import dev.tenon.catalog.source.TableReader;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.format.common.ByteSink;
import dev.tenon.format.text.DatePattern;
import dev.tenon.format.text.DateScanner;
import dev.tenon.format.text.MissingValues;
import dev.tenon.format.text.MoneyScanner;
import dev.tenon.format.text.NumberShape;
import dev.tenon.format.text.TextFile;
import dev.tenon.function.cast.Casts;
import dev.tenon.io.FileRef;
import dev.tenon.memory.Reservation;
import dev.tenon.type.Storage;
import dev.tenon.type.Type;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads some columns of a CSV file. Every row is split into fields, but only the requested cells are converted. A
 * window ends with the scanner's buffer, so it holds about 512 kB of text, or a few longer rows.
 */
final class CsvReader implements TableReader {
    private final CsvFile.Contents file;
    private final List<Integer> fields;
    private final Reservation memory;
    private final DateScanner dates = new DateScanner();
    private final MoneyScanner amounts = new MoneyScanner();
    private final ByteSink normalized = new ByteSink();

    private @Nullable RowScanner scanner;
    private long rowsLeft;

    CsvReader(CsvFile.Contents file, List<Integer> fields, Reservation memory) {
        this.file = file;
        this.fields = fields;
        this.memory = memory;
    }

    @Override
    public void open(Split split) {
        CsvSplit range = (CsvSplit) split;
        rowsLeft = range.rowCount();
        if (!fields.isEmpty()) {
            if (scanner == null) {
                scanner = new RowScanner(file.layout(), file.options(), memory);
            }
            scanner.scanner().open(range.start(), range.end(), range.firstLine());
        }
    }

    @Override
    public int advance(int maxRows) {
        // With no column to read, the split's row count is all that is needed.
        int count = scanner == null ? (int) Math.min(maxRows, rowsLeft) : scanner.next(maxRows);
        if (count > rowsLeft || (count == 0 && rowsLeft > 0)) {
            throw FileRef.changed(file.layout().text().file().path());
        }
        rowsLeft -= count;
        return count;
    }

    @Override
    public Vector read(int column, int[] rows, int count, Scratch scratch) {
        RowScanner window = requireNonNull(scanner);
        int field = fields.get(column);
        if (field == file.columns().formats().size()) {
            return lines(window, rows, count, scratch);
        }
        ColumnFormat format = file.columns().formats().get(field);
        if (format.type().equals(Type.NULL)) {
            return Vectors.repeat(Type.NULL, null, count, scratch);
        }
        BytesVector cells = cells(
                window,
                file.columns().positions()[field],
                format.type().storage() == Storage.BYTES,
                rows,
                count,
                scratch);
        if (format.type().equals(Type.VARCHAR)) {
            return cells;
        }
        BytesVector plain = format.decimalSeparator() == null && format.datePattern() == null
                ? cells
                : normalize(cells, format, scratch);
        Vector values = Casts.apply(plain, Type.VARCHAR, format.type(), true, file.environment(), scratch);
        for (int i = 0; values.nulls() != null && i < count; i++) {
            if (values.isNull(i) && !cells.isNull(i) && !MissingValues.contains(cells.string(i))) {
                throw castError(window.line(rows[i]), cells.string(i), field);
            }
        }
        return values;
    }

    @Override
    public void close() {
        if (scanner != null) {
            scanner.close();
            scanner = null;
        }
    }

    private static Vector lines(RowScanner window, int[] rows, int count, Scratch scratch) {
        long[] lines = scratch.longs(count);
        for (int i = 0; i < count; i++) {
            lines[i] = window.line(rows[i]);
        }
        return new LongVector(count, lines, null);
    }

    private static BytesVector cells(
            RowScanner window, int column, boolean isText, int[] rows, int count, Scratch scratch) {
        Records records = window.records();
        int[] starts = scratch.ints(count);
        int[] ends = scratch.ints(count);
        boolean[] nulls = scratch.booleans(count);
        boolean anyNull = false;
        for (int i = 0; i < count; i++) {
            int field = window.field(rows[i], column);
            if (field == RowScanner.MISSING) {
                starts[i] = 0;
                ends[i] = 0;
                nulls[i] = true;
            } else if (isText) {
                starts[i] = records.start(field);
                ends[i] = records.end(field);
                nulls[i] = window.isNullText(field);
            } else {
                starts[i] = records.trimmedStart(field);
                ends[i] = records.trimmedEnd(field, starts[i]);
                nulls[i] = window.isNullValue(starts[i], ends[i]);
            }
            anyNull |= nulls[i];
        }
        return new BytesVector(count, records.data(), starts, ends, anyNull ? nulls : null);
    }

    /**
     * Rewrites numbers and dates as a cast expects them. A date that does not fit the pattern is left as it is, for the
     * cast to read or refuse.
     */
    private BytesVector normalize(BytesVector cells, ColumnFormat format, Scratch scratch) {
        int[] starts = scratch.ints(cells.size());
        int[] ends = scratch.ints(cells.size());
        Character separator = format.decimalSeparator();
        DatePattern pattern = format.datePattern();
        normalized.resize(0);
        for (int row = 0; row < cells.size(); row++) {
            int start = cells.starts()[row];
            int end = cells.ends()[row];
            starts[row] = normalized.size();
            if (separator != null && format.hasAmounts() && amounts.match(cells.data(), start, end)) {
                amounts.writePlain(separator, normalized);
            } else if (separator != null) {
                NumberShape.writePlain(cells.data(), start, end, separator, normalized);
            } else if (pattern != null && dates.match(pattern, cells.data(), start, end) != DateScanner.NO_MATCH) {
                dates.writeIso(normalized);
            } else {
                normalized.write(cells.data(), start, end - start);
            }
            ends[row] = normalized.size();
        }
        return new BytesVector(cells.size(), normalized.array(), starts, ends, cells.nulls());
    }

    private TenonException castError(long line, String value, int column) {
        String name = file.columns().names().get(column);
        return file.layout()
                .text()
                .error(
                        ErrorCode.INVALID_CAST,
                        line,
                        "has %s in column \"%s\", which is not a valid %s; set nullstr if it stands for NULL, or types = {'%s': 'VARCHAR'}"
                                .formatted(
                                        TextFile.show(value),
                                        name,
                                        file.columns().formats().get(column).type(),
                                        name));
    }
}
