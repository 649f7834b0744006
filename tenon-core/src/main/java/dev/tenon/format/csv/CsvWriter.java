package dev.tenon.format.csv;

import dev.tenon.catalog.source.TableWriter;
import dev.tenon.format.WriteRequest;
import dev.tenon.format.text.ChunkedOutput;
import dev.tenon.format.text.MissingValues;
import dev.tenon.function.Environment;
import dev.tenon.function.cast.Casts;
import dev.tenon.io.OutputFile;
import dev.tenon.memory.Reservation;
import dev.tenon.type.Field;
import dev.tenon.type.Storage;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Bytes;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes CSV that round-trips: a value is quoted if it could be read as anything else, so NULL is an empty field and
 * the empty string is {@code ""}.
 */
final class CsvWriter implements TableWriter<ChunkedOutput> {
    private static final int ROWS_PER_PIECE = 1 << 15;

    private final List<Field> fields;
    private final Environment environment;
    private final CsvStyle style;
    private final byte[] lineEnd;
    private final boolean[] forcedQuotes;
    private final byte[] nullText;

    private final Reservation memory;
    private final OutputFile output;

    /**
     * The column in which a row of NULLs gets {@code ""}, or -1. The row would otherwise be a blank line, which readers
     * skip; and as the column is not text, {@code ""} is NULL there too.
     */
    private final int markedColumn;

    /**
     * The first column's name. A first cell that equals it is quoted, so that readers do not take the row for a
     * repeated header.
     */
    private final byte[] firstName;

    private boolean isStarted;

    CsvWriter(WriteRequest request, CsvStyle style) {
        this.fields = request.fields();
        this.environment = request.environment();
        this.style = style;
        this.lineEnd = style.lineEnd().getBytes(StandardCharsets.UTF_8);
        this.nullText = style.nullText().getBytes(StandardCharsets.UTF_8);
        this.forcedQuotes = new boolean[fields.size()];
        style.forcedQuotes().forEach(column -> forcedQuotes[column] = true);
        this.markedColumn = IntStream.range(0, fields.size())
                .filter(column -> fields.get(column).type().storage() != Storage.BYTES && nullText.length == 0)
                .findFirst()
                .orElse(-1);
        this.firstName = fields.get(0).name().getBytes(StandardCharsets.UTF_8);
        this.memory = request.memory().reserve("writing \"" + request.path() + "\"");
        this.output = request.store().create(request.path());
    }

    @Override
    public int preferredRows() {
        return ROWS_PER_PIECE;
    }

    @Override
    public ChunkedOutput encode(List<Batch> batches) {
        ChunkedOutput text = new ChunkedOutput(memory, style.compression());
        Scratch scratch = new Scratch();
        BytesVector[] columns = new BytesVector[fields.size()];
        for (Batch batch : batches) {
            scratch.reset();
            Arrays.setAll(
                    columns,
                    column -> asText(batch.column(column), fields.get(column).type(), scratch));

            for (int row = 0; row < batch.size(); row++) {
                writeRow(columns, row, text);
            }
        }
        return text.finish();
    }

    @Override
    public void append(ChunkedOutput rows) {
        startFile();
        rows.drainTo(output);
    }

    @Override
    public void commit() {
        startFile();
        output.commit();
    }

    @Override
    public void close() {
        memory.close();
        output.close();
    }

    /** Quotes distinguish a name such as 2024 from a value. */
    private ChunkedOutput header() {
        ChunkedOutput header = new ChunkedOutput(memory, style.compression());
        byte[] mark = SpreadsheetText.BYTE_ORDER_MARK.getBytes(StandardCharsets.UTF_8);
        header.write(mark, 0, style.forSpreadsheets() ? mark.length : 0);
        for (int column = 0; style.header() && column < fields.size(); column++) {
            BytesVector name = (BytesVector) Vectors.of(
                    Type.VARCHAR, List.of(style.reformatted(fields.get(column).name(), Type.VARCHAR)));
            writeValue(
                    name.data(),
                    name.starts()[0],
                    name.ends()[0],
                    HeaderDetector.isValue(name.string(0)) || MissingValues.contains(name.string(0)),
                    header);
            endField(column, header);
        }
        return header.finish();
    }

    private void startFile() {
        if (!isStarted) {
            header().drainTo(output);
            isStarted = true;
        }
    }

    private BytesVector asText(Vector vector, Type type, Scratch scratch) {
        boolean isText = type.equals(Type.VARCHAR);
        BytesVector text = BytesVector.of(
                isText ? vector : Casts.apply(vector, type, Type.VARCHAR, false, environment, scratch), scratch);
        if (!style.reformats(type)) {
            return text;
        }
        return (BytesVector) Vectors.of(
                Type.VARCHAR,
                IntStream.range(0, text.size())
                        .<@Nullable String>mapToObj(
                                row -> text.isNull(row) ? null : style.reformatted(text.string(row), type))
                        .toList());
    }

    private void endField(int column, ChunkedOutput target) {
        if (column == fields.size() - 1) {
            target.write(lineEnd, 0, lineEnd.length);
        } else {
            target.write(style.dialect().delimiter());
        }
    }

    private void writeRow(BytesVector[] columns, int row, ChunkedOutput target) {
        for (int column = 0; column < columns.length; column++) {
            BytesVector text = columns[column];
            if (!text.isNull(row)) {
                int from = text.starts()[row];
                int to = text.ends()[row];
                boolean likeHeader = column == 0 && Bytes.equal(text.data(), from, to, firstName, 0, firstName.length);
                writeValue(text.data(), from, to, likeHeader || forcedQuotes[column], target);
            } else if (column == markedColumn && isAllNull(columns, row)) {
                writeValue(nullText, 0, 0, true, target);
            } else {
                target.write(nullText, 0, nullText.length);
            }
            endField(column, target);
        }
    }

    private static boolean isAllNull(BytesVector[] columns, int row) {
        for (BytesVector column : columns) {
            if (!column.isNull(row)) {
                return false;
            }
        }
        return true;
    }

    private void writeValue(byte[] data, int from, int to, boolean quote, ChunkedOutput target) {
        if (!quote && !needsQuotes(data, from, to)) {
            target.write(data, from, to - from);
            return;
        }
        CsvDialect dialect = style.dialect();
        target.write(dialect.quote());
        for (int position = from; position < to; position++) {
            if (data[position] == dialect.quote() || data[position] == dialect.escape()) {
                target.write(dialect.escape());
            }
            target.write(data[position]);
        }
        target.write(dialect.quote());
    }

    private boolean needsQuotes(byte[] data, int from, int to) {
        if (from == to || data[from] == ' ' || data[to - 1] == ' ' || data[from] == '\'' || data[from] == '\\') {
            return true;
        }
        int escape = style.dialect().escape();
        for (int position = from; position < to; position++) {
            if (style.isSpecial(data[position]) || data[position] == escape) {
                return true;
            }
        }
        return Bytes.equal(data, from, to, nullText, 0, nullText.length);
    }
}
