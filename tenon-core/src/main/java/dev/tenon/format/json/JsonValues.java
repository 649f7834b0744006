package dev.tenon.format.json;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.tenon.format.common.ByteSink;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Capacity;
import dev.tenon.vector.Scratch;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The values under one key in a window of records, and those under the keys within them that are read. There is an entry for each record
 * or, within an array, for each element. Text goes to a buffer that all keys share.
 */
final class JsonValues {
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .build();

    /** A longer string is encoded in pieces, straight from the parser's buffers. */
    private static final int MAX_COPIED_CHARS = 1 << 16;

    private final Map<String, JsonValues> children = new HashMap<>();
    private final Map<Form, Ranges> ranges = new EnumMap<>(Form.class);
    private int elementCount;

    /** What is kept of a value. */
    enum Form {
        /** Its text, without the quotes of a string. */
        TEXT,
        /** Its JSON. */
        DOCUMENT,
        /** That it is an object. */
        OBJECT,
        /** The entries of its elements. */
        ARRAY
    }

    /** For each entry a range, of the buffer or of the elements. An entry that was never set is NULL. */
    static final class Ranges {
        private int[] starts = {};

        /** One more than each end, so that 0 is NULL. */
        private int[] limits = {};

        void set(int entry, int start, int end) {
            if (entry >= starts.length) {
                starts = Arrays.copyOf(starts, Capacity.grown(starts.length, entry + 1L));
                limits = Arrays.copyOf(limits, starts.length);
            }
            starts[entry] = start;
            limits[entry] = end + 1;
        }

        /** The ranges of some entries, as strings of the given bytes. */
        BytesVector gather(byte[] data, int[] entries, int count, Scratch scratch) {
            int[] from = scratch.ints(count);
            int[] to = scratch.ints(count);
            boolean[] nulls = scratch.booleans(count);
            boolean anyNull = false;
            for (int i = 0; i < count; i++) {
                nulls[i] = entries[i] >= limits.length || limits[entries[i]] == 0;
                from[i] = nulls[i] ? 0 : starts[entries[i]];
                to[i] = nulls[i] ? 0 : limits[entries[i]] - 1;
                anyNull |= nulls[i];
            }
            return new BytesVector(count, data, from, to, anyNull ? nulls : null);
        }
    }

    static void appendText(JsonParser json, ByteSink target) throws IOException {
        byte[] bytes = json.getText().getBytes(StandardCharsets.UTF_8);
        target.write(bytes, 0, bytes.length);
    }

    /** The values at a path from these, which are read from now on. */
    JsonValues at(List<String> keys) {
        JsonValues values = this;
        for (String key : keys) {
            values = values.children.computeIfAbsent(key, added -> new JsonValues());
        }
        return values;
    }

    /** The values in one form, which is kept from now on. */
    Ranges in(Form form) {
        return ranges.computeIfAbsent(form, added -> new Ranges());
    }

    void clear() {
        elementCount = 0;
        ranges.values().forEach(each -> Arrays.fill(each.limits, 0));
        children.values().forEach(JsonValues::clear);
    }

    long retainedBytes() {
        return ranges.values().stream()
                        .mapToLong(each -> 2L * Integer.BYTES * each.starts.length)
                        .sum()
                + children.values().stream()
                        .mapToLong(JsonValues::retainedBytes)
                        .sum();
    }

    /** Consumes the value at the parser's token, and returns the number of elements that it has kept of it. */
    int read(JsonParser json, int entry, ByteSink buffer) throws IOException {
        JsonToken token = json.currentToken();
        if (token == JsonToken.VALUE_NULL) {
            return 0;
        }
        Ranges text = ranges.get(Form.TEXT);
        Ranges document = ranges.get(Form.DOCUMENT);
        int start = buffer.size();
        if (!token.isStructStart()) {
            if (text != null) {
                appendScalar(json, buffer);
                text.set(entry, start, buffer.size());
            }
            if (document != null) {
                appendDocument(json, document, entry, buffer);
            }
            return 0;
        } else if (text == null && document == null) {
            return readMembers(json, entry, buffer);
        }
        appendDocument(json, in(Form.DOCUMENT), entry, buffer);
        if (text != null) {
            text.set(entry, start, buffer.size());
        }
        if (children.isEmpty()) {
            return 0;
        }
        try (JsonParser again = FACTORY.createParser(Arrays.copyOfRange(buffer.array(), start, buffer.size()))) {
            again.nextToken();
            return readMembers(again, entry, buffer);
        }
    }

    private int readMembers(JsonParser json, int entry, ByteSink buffer) throws IOException {
        int kept = 0;
        if (json.currentToken() == JsonToken.START_OBJECT) {
            if (ranges.containsKey(Form.OBJECT)) {
                in(Form.OBJECT).set(entry, 0, 0);
            }
            for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
                JsonValues member = children.get(name);
                json.nextToken();
                if (member == null) {
                    json.skipChildren();
                } else {
                    kept += member.read(json, entry, buffer);
                }
            }
        } else if (ranges.containsKey(Form.ARRAY)) {
            JsonValues elements = requireNonNull(children.get(JsonProfile.ELEMENT));
            int first = elementCount;
            while (json.nextToken() != JsonToken.END_ARRAY) {
                kept += 1 + elements.read(json, elementCount++, buffer);
            }
            in(Form.ARRAY).set(entry, first, elementCount);
        } else {
            json.skipChildren();
        }
        return kept;
    }

    /** Copies token by token, so that numbers keep their digits. */
    private static void appendDocument(JsonParser json, Ranges target, int entry, ByteSink buffer) throws IOException {
        StringWriter text = new StringWriter();
        try (JsonGenerator copy = FACTORY.createGenerator(text)) {
            int depth = 0;
            do {
                JsonToken token = json.currentToken();
                depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
                if (token.isNumeric()) {
                    copy.writeNumber(json.getText());
                } else {
                    copy.copyCurrentEvent(json);
                }
            } while (depth > 0 && json.nextToken() != null);
        }
        int start = buffer.size();
        try (Writer encoder = new OutputStreamWriter(buffer, StandardCharsets.UTF_8.newEncoder())) {
            encoder.append(text.getBuffer());
        }
        target.set(entry, start, buffer.size());
    }

    /** Refuses a lone surrogate: UTF-8 cannot encode it, and a replacement character would make different strings equal. */
    private static void appendScalar(JsonParser json, ByteSink buffer) throws IOException {
        boolean isString = json.currentToken() == JsonToken.VALUE_STRING;
        if (isString && json.getTextLength() > MAX_COPIED_CHARS) {
            try (Writer encoder = new OutputStreamWriter(buffer, StandardCharsets.UTF_8.newEncoder())) {
                json.getText(encoder);
            }
            return;
        }
        appendText(json, buffer);
        String string = isString ? json.getText() : "";
        for (int index = 0; index < string.length(); index++) {
            if (Character.isSurrogate(string.charAt(index)) && Character.isBmpCodePoint(string.codePointAt(index++))) {
                throw new CharacterCodingException();
            }
        }
    }
}
