package dev.tenon.format.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.tenon.catalog.SqlText;
import dev.tenon.catalog.source.Split;
import dev.tenon.catalog.source.TableReader;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.format.common.ByteSink;
import dev.tenon.format.common.ReservedBuffer;
import dev.tenon.format.common.UniqueColumnNames;
import dev.tenon.format.text.MissingValues;
import dev.tenon.format.text.TextFile;
import dev.tenon.function.Environment;
import dev.tenon.function.cast.Casts;
import dev.tenon.io.FileRef;
import dev.tenon.memory.Reservation;
import dev.tenon.type.Field;
import dev.tenon.type.Type;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads some columns of a JSON file. A window holds the text of their values, about 1 MB at most plus one record, and a
 * column is cast when it is read.
 */
final class JsonReader implements TableReader {
    private static final int MAX_WINDOW_BYTES = 1 << 20;
    private static final int MAX_WINDOW_VALUES = 1 << 16;

    /** A longer string is encoded in pieces, straight from the parser's buffers. */
    private static final int MAX_COPIED_CHARS = 1 << 16;

    private static final int ABSENT = -1;

    private final TextFile text;
    private final List<JsonFile.KeyColumn> columns;
    private final Environment environment;
    private final Reservation memory;
    private final Key root = new Key();
    private final ByteSink values = new ByteSink();

    /** By column and row, the range of {@link #values} that holds the value. */
    private final int[][] starts;

    private final int[][] ends;
    private final long[] lines;
    private @Nullable RecordParser records;
    private long rowsLeft;
    private long parserBytes;
    private long reservedBytes;

    /** A node in the trie of the keys that lead to the requested columns. */
    private static final class Key {
        final Map<String, Key> children = new HashMap<>();
        final List<Integer> columns = new ArrayList<>();
    }

    JsonReader(TextFile text, List<JsonFile.KeyColumn> columns, Environment environment, Reservation memory) {
        this.text = text;
        this.columns = columns;
        this.environment = environment;
        this.memory = memory;
        this.lines = new long[Math.min(Rows.MAX_BATCH_SIZE, MAX_WINDOW_VALUES / (columns.size() + 1) + 1)];
        this.starts = new int[columns.size()][lines.length];
        this.ends = new int[columns.size()][lines.length];
        for (int index = 0; index < columns.size(); index++) {
            JsonFile.KeyColumn column = columns.get(index);
            if (column.obstacle() != null) {
                throw UniqueColumnNames.unreadable(
                        column.field().name(), text.file().path(), column.obstacle());
            }
            Key key = root;
            for (String name : column.keys()) {
                key = key.children.computeIfAbsent(name, added -> new Key());
            }
            key.columns.add(index);
        }
    }

    static void appendText(JsonParser json, ByteSink target) throws IOException {
        byte[] bytes = json.getText().getBytes(UTF_8);
        target.write(bytes, 0, bytes.length);
    }

    @Override
    public void open(Split split) {
        close();
        rowsLeft = split.rowCount();
        // With no column to read, the split's row count is all that is needed.
        if (!columns.isEmpty()) {
            JsonSplit range = (JsonSplit) split;
            parserBytes = range.recordBytes() - range.longestRecord();
            reserve(parserBytes + Math.max(values.array().length, range.longestRecord()));
            values.resize(0);
            values.makeRoom(range.longestRecord() + ReservedBuffer.SLACK);
            records = new RecordParser(text, range);
        }
    }

    @Override
    public int advance(int maxRows) {
        RecordParser parser = records;
        int wanted = (int) Math.min(maxRows, rowsLeft);
        int count = parser == null ? wanted : parser.guard(() -> fill(parser, Math.min(wanted, lines.length)));
        rowsLeft -= count;
        reserve(parserBytes + values.array().length);
        return count;
    }

    @Override
    public Vector read(int column, int[] rows, int count, Scratch scratch) {
        if (columns.get(column).keys().isEmpty()) {
            return new LongVector(lines.length, lines, null).gather(rows, count, scratch);
        }
        int[] from = scratch.ints(count);
        int[] to = scratch.ints(count);
        boolean[] nulls = scratch.booleans(count);
        boolean anyNull = false;
        for (int i = 0; i < count; i++) {
            nulls[i] = ends[column][rows[i]] == ABSENT;
            from[i] = nulls[i] ? 0 : starts[column][rows[i]];
            to[i] = nulls[i] ? 0 : ends[column][rows[i]];
            anyNull |= nulls[i];
        }
        return cast(
                new BytesVector(count, values.array(), from, to, anyNull ? nulls : null),
                columns.get(column).field(),
                rows,
                scratch);
    }

    @Override
    public void close() {
        reserve(0);
        if (records != null) {
            records.close();
            records = null;
        }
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
                throw text.error(
                        ErrorCode.INVALID_CAST,
                        lines[rows[i]],
                        "has %s in \"%s\", which is not a valid %s; set types = {%s: 'VARCHAR'}"
                                .formatted(
                                        TextFile.show(cells.string(i)),
                                        field.name(),
                                        field.type(),
                                        SqlText.quoted(field.name(), '\'')));
            }
        }
        return cast;
    }

    private int fill(RecordParser parser, int maxRows) throws IOException {
        values.resize(0);
        Stream.of(ends).forEach(column -> Arrays.fill(column, 0, maxRows, ABSENT));
        int row = 0;
        for (; row < maxRows && values.size() < MAX_WINDOW_BYTES; row++) {
            if (!parser.next()) {
                throw FileRef.changed(text.file().path());
            }
            lines[row] = parser.line();
            readObject(root, parser.json(), row);
        }
        values.makeRoom(ReservedBuffer.SLACK);
        return row;
    }

    private void readObject(Key parent, JsonParser json, int row) throws IOException {
        for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
            Key key = parent.children.get(name);
            JsonToken token = json.nextToken();
            if (key == null || token == JsonToken.VALUE_NULL || token == JsonToken.START_ARRAY) {
                json.skipChildren();
            } else if (token == JsonToken.START_OBJECT) {
                readObject(key, json, row);
            } else {
                int start = values.size();
                appendValue(json, row);
                for (int column : key.columns) {
                    starts[column][row] = start;
                    ends[column][row] = values.size();
                }
            }
        }
    }

    /**
     * Refuses a lone surrogate: UTF-8 cannot encode it, and a replacement character would make different strings equal.
     */
    private void appendValue(JsonParser json, int row) throws IOException {
        boolean isString = json.currentToken() == JsonToken.VALUE_STRING;
        if (isString && json.getTextLength() > MAX_COPIED_CHARS) {
            try (Writer encoder = new OutputStreamWriter(values, UTF_8.newEncoder())) {
                json.getText(encoder);
            } catch (CharacterCodingException e) {
                throw loneSurrogate(json, row);
            }
            return;
        }
        appendText(json, values);
        String string = isString ? json.getText() : "";
        for (int index = 0; index < string.length(); index++) {
            if (Character.isSurrogate(string.charAt(index)) && Character.isBmpCodePoint(string.codePointAt(index++))) {
                throw loneSurrogate(json, row);
            }
        }
    }

    private TenonException loneSurrogate(JsonParser json, int row) throws IOException {
        return text.error(
                ErrorCode.DAMAGED_FILE,
                lines[row],
                "has half of a surrogate pair in \"" + json.currentName() + "\", which is no character");
    }

    private void reserve(long bytes) {
        memory.grow(bytes - reservedBytes);
        reservedBytes = bytes;
    }
}
