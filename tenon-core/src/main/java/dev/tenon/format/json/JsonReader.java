package dev.tenon.format.json;

import dev.tenon.catalog.SqlText;
import dev.tenon.catalog.source.Split;
import dev.tenon.catalog.source.TableReader;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.format.common.ByteSink;
import dev.tenon.format.common.ReservedBuffer;
import dev.tenon.format.text.MissingValues;
import dev.tenon.format.text.TextFile;
import dev.tenon.function.Environment;
import dev.tenon.function.cast.Casts;
import dev.tenon.io.FileRef;
import dev.tenon.memory.Reservation;
import dev.tenon.type.Field;
import dev.tenon.type.Subfields;
import dev.tenon.type.Type;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.IntList;
import dev.tenon.vector.ListVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.StructVector;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads some columns of a JSON file. A window holds the text of their values, about 1 MB at most plus one record, and a column is cast when
 * it is read.
 */
final class JsonReader implements TableReader {
    private static final int MAX_WINDOW_BYTES = 1 << 20;
    private static final int MAX_WINDOW_VALUES = 1 << 16;

    private final TextFile text;
    private final List<JsonFile.KeyColumn> columns;
    private final Environment environment;
    private final Reservation memory;
    private final Subfields[] used;
    private final JsonValues root = new JsonValues();
    private final ByteSink buffer = new ByteSink();
    private final long[] lines;

    /** Made at the first split, once it is known what is used. */
    private List<Decoder> decoders = List.of();

    private @Nullable RecordParser records;
    private long rowsLeft;
    private long parserBytes;
    private long reservedBytes;

    /** Makes a vector of some entries of a key. {@code rows} has the row of the window that each is in. */
    @FunctionalInterface
    private interface Decoder {
        Vector decode(int[] entries, int[] rows, int count, Scratch scratch);
    }

    JsonReader(TextFile text, List<JsonFile.KeyColumn> columns, Environment environment, Reservation memory) {
        this.text = text;
        this.columns = columns;
        this.environment = environment;
        this.memory = memory;
        this.lines = new long
                [Math.min(
                        Rows.MAX_BATCH_SIZE,
                        MAX_WINDOW_VALUES
                                        / (columns.stream()
                                                        .mapToInt(JsonReader::width)
                                                        .sum()
                                                + 1)
                                + 1)];
        this.used = new Subfields[columns.size()];
        Arrays.fill(used, Subfields.ALL);
    }

    private static int width(JsonFile.KeyColumn column) {
        return 1 + column.members().stream().mapToInt(JsonReader::width).sum();
    }

    @Override
    public void prune(int column, Subfields parts) {
        used[column] = parts;
    }

    @Override
    public void open(Split split) {
        close();
        rowsLeft = split.rowCount();
        if (decoders.isEmpty()) {
            decoders = IntStream.range(0, columns.size())
                    .mapToObj(column -> decoder(columns.get(column), root, used[column]))
                    .toList();
        }
        // With no column to read, the split's row count is all that is needed.
        if (!columns.isEmpty()) {
            JsonSplit range = (JsonSplit) split;
            parserBytes = range.recordBytes() - range.longestRecord();
            reserve(parserBytes + Math.max(buffer.array().length, range.longestRecord()));
            buffer.resize(0);
            buffer.makeRoom(range.longestRecord() + ReservedBuffer.SLACK);
            records = new RecordParser(text, range);
        }
    }

    @Override
    public int advance(int maxRows) {
        RecordParser parser = records;
        int wanted = (int) Math.min(maxRows, rowsLeft);
        int count = parser == null ? wanted : parser.guard(() -> fill(parser, Math.min(wanted, lines.length)));
        rowsLeft -= count;
        reserve(parserBytes + buffer.array().length + root.retainedBytes());
        return count;
    }

    @Override
    public Vector read(int column, int[] rows, int count, Scratch scratch) {
        return decoders.get(column).decode(rows, rows, count, scratch);
    }

    @Override
    public void close() {
        reserve(0);
        if (records != null) {
            records.close();
            records = null;
        }
    }

    private Decoder decoder(JsonFile.KeyColumn column, JsonValues parent, Subfields parts) {
        if (column.keys().isEmpty()) {
            return (entries, rows, count, scratch) ->
                    new LongVector(lines.length, lines, null).gather(rows, count, scratch);
        }
        JsonValues values = parent.at(column.keys());
        Type type = column.field().type();
        if (!column.members().isEmpty()) {
            return type.isStruct() ? structs(column, values, parts) : lists(column, values, parts);
        }
        boolean isDocument = type.isNested() || type.equals(Type.JSON);
        Type usedType = usedPart(type, parts);
        JsonValues.Ranges ranges = values.in(isDocument ? JsonValues.Form.DOCUMENT : JsonValues.Form.TEXT);
        return (entries, rows, count, scratch) -> {
            BytesVector cells = ranges.gather(buffer.array(), entries, count, scratch);
            return isDocument
                    ? castDocuments(cells, column.field(), usedType, rows, scratch)
                    : cast(cells, column.field(), rows, scratch);
        };
    }

    /** The type with NULL in place of the fields that are not used, so that their text is not cast. */
    private static Type usedPart(Type type, @Nullable Subfields parts) {
        if (parts == null) {
            return Type.NULL;
        } else if (type.isList()) {
            return Type.list(usedPart(type.element(), parts));
        } else if (!type.isStruct() || type.isUnnamedStruct() || parts.equals(Subfields.ALL)) {
            return type;
        }
        return Type.struct(type.fields().stream()
                .map(field -> new Field(field.name(), usedPart(field.type(), parts.within(field.name()))))
                .toList());
    }

    private Decoder structs(JsonFile.KeyColumn column, JsonValues values, Subfields parts) {
        Type type = column.field().type();
        JsonValues.Ranges present = values.in(JsonValues.Form.OBJECT);
        List<Decoder> fields = new ArrayList<>();
        for (Field field : type.fields()) {
            Subfields within = parts.within(field.name());
            fields.add(
                    within == null
                            ? (entries, rows, count, scratch) -> Vectors.repeat(field.type(), null, count, scratch)
                            : decoder(column.members().get(fields.size()), values, within));
        }
        return (entries, rows, count, scratch) -> new StructVector(
                type,
                count,
                fields.stream()
                        .map(field -> field.decode(entries, rows, count, scratch))
                        .toList(),
                present.gather(buffer.array(), entries, count, scratch).nulls());
    }

    private Decoder lists(JsonFile.KeyColumn column, JsonValues values, Subfields parts) {
        JsonValues.Ranges arrays = values.in(JsonValues.Form.ARRAY);
        Decoder element = decoder(column.members().get(0), values, parts);
        return (entries, rows, count, scratch) -> {
            BytesVector ranges = arrays.gather(buffer.array(), entries, count, scratch);
            IntList elements = new IntList(count, scratch);
            IntList rowsOfElements = new IntList(count, scratch);
            int[] starts = scratch.ints(count);
            int[] ends = scratch.ints(count);
            for (int i = 0; i < count; i++) {
                starts[i] = elements.size();
                for (int entry = ranges.starts()[i]; entry < ranges.ends()[i]; entry++) {
                    elements.add(entry);
                    rowsOfElements.add(rows[i]);
                }
                ends[i] = elements.size();
            }
            return new ListVector(
                    column.field().type(),
                    count,
                    starts,
                    ends,
                    element.decode(elements.array(), rowsOfElements.array(), elements.size(), scratch),
                    ranges.nulls());
        };
    }

    private Vector cast(BytesVector cells, Field field, int[] rows, Scratch scratch) {
        if (field.type().equals(Type.VARCHAR)) {
            return cells;
        }
        if (field.type().equals(Type.NULL)) {
            return Vectors.repeat(Type.NULL, null, cells.size(), scratch);
        }
        Vector cast = Casts.apply(cells, Type.VARCHAR, field.type(), true, environment, scratch);
        for (int i = 0; cast.nulls() != null && i < cells.size(); i++) {
            if (cast.isNull(i) && !cells.isNull(i) && !MissingValues.contains(cells.string(i))) {
                throw invalid(cells, i, field, rows);
            }
        }
        return cast;
    }

    /** After a failure, the rows are cast one by one to find its line. */
    private Vector castDocuments(BytesVector cells, Field field, Type usedType, int[] rows, Scratch scratch) {
        try {
            Vector cast = Casts.apply(cells, Type.JSON, usedType, false, environment, scratch);
            return usedType.equals(field.type())
                    ? cast
                    : Casts.apply(cast, usedType, field.type(), false, environment, scratch);
        } catch (TenonException failure) {
            if (cells.size() == 1) {
                throw failure.code().sqlState().startsWith("22") ? invalid(cells, 0, field, rows) : failure;
            }
            for (int i = 0; i < cells.size(); i++) {
                BytesVector cell = cells.gather(new int[] {i}, 1, Scratch.HEAP);
                castDocuments(cell, field, usedType, new int[] {rows[i]}, Scratch.HEAP);
            }
            throw failure;
        }
    }

    private TenonException invalid(BytesVector cells, int index, Field field, int[] rows) {
        return text.error(
                ErrorCode.INVALID_CAST,
                lines[rows[index]],
                "has %s in \"%s\", which is not a valid %s; set types = {%s: 'VARCHAR'}"
                        .formatted(
                                TextFile.show(cells.string(index)),
                                field.name(),
                                field.type(),
                                SqlText.quoted(field.name().split("\\[]", 2)[0], '\'')));
    }

    private int fill(RecordParser parser, int maxRows) throws IOException {
        buffer.resize(0);
        root.clear();
        int row = 0;
        for (long elements = 0;
                row < maxRows && buffer.size() < MAX_WINDOW_BYTES && elements < MAX_WINDOW_VALUES;
                row++) {
            if (!parser.next()) {
                throw FileRef.changed(text.file().path());
            }
            lines[row] = parser.line();
            try {
                elements += root.read(parser.json(), row, buffer);
            } catch (CharacterCodingException e) {
                throw text.error(
                        ErrorCode.DAMAGED_FILE,
                        lines[row],
                        "has half of a surrogate pair in \""
                                + Objects.toString(parser.json().currentName(), "an array")
                                + "\", which is no character");
            }
        }
        buffer.makeRoom(ReservedBuffer.SLACK);
        return row;
    }

    private void reserve(long bytes) {
        memory.grow(bytes - reservedBytes);
        reservedBytes = bytes;
    }
}
