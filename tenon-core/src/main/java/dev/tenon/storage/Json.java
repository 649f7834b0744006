package dev.tenon.storage;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A JSON value: a map, list, string, number, boolean or null. Each accessor throws if the value is of another kind. */
record Json(@Nullable Object value) {
    /** Without a limit on string length, so that every manifest that was written can be read. */
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build();

    /** A JSON object from alternating names and values, in that order. */
    static Map<String, @Nullable Object> object(@Nullable Object... namesAndValues) {
        Map<String, @Nullable Object> object = new LinkedHashMap<>();
        for (int index = 0; index < namesAndValues.length; index += 2) {
            object.put(String.valueOf(namesAndValues[index]), namesAndValues[index + 1]);
        }
        return object;
    }

    static Json parse(byte[] bytes, int start, int end) throws IOException {
        try (JsonParser parser = FACTORY.createParser(bytes, start, end - start)) {
            parser.nextToken();
            return new Json(read(parser));
        }
    }

    /** The value as one line of UTF-8. */
    byte[] toBytes() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JsonGenerator generator = FACTORY.createGenerator(bytes)) {
            write(value, generator);
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return bytes.toByteArray();
    }

    Json get(String name) {
        return new Json(((Map<?, ?>) requireNonNull(value)).get(name));
    }

    <T extends @Nullable Object> List<T> list(Function<Json, T> reader) {
        return ((List<?>) requireNonNull(value))
                .stream().map(item -> reader.apply(new Json(item))).toList();
    }

    String text() {
        return (String) requireNonNull(value);
    }

    Number number() {
        return (Number) requireNonNull(value);
    }

    int integer() {
        return number().intValue();
    }

    boolean bool() {
        return (Boolean) requireNonNull(value);
    }

    private static @Nullable Object read(JsonParser parser) throws IOException {
        if (parser.hasToken(JsonToken.START_OBJECT)) {
            Map<String, @Nullable Object> object = new LinkedHashMap<>();
            for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                parser.nextToken();
                object.put(name, read(parser));
            }
            return object;
        } else if (parser.hasToken(JsonToken.START_ARRAY)) {
            List<@Nullable Object> items = new ArrayList<>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                items.add(read(parser));
            }
            return items;
        } else if (parser.hasToken(JsonToken.VALUE_STRING)) {
            return parser.getText();
        } else if (parser.hasToken(JsonToken.VALUE_NULL)) {
            return null;
        }
        return parser.hasToken(JsonToken.VALUE_TRUE) || parser.hasToken(JsonToken.VALUE_FALSE)
                ? (Object) parser.getBooleanValue()
                : parser.getNumberValue();
    }

    private static void write(@Nullable Object value, JsonGenerator generator) throws IOException {
        if (value instanceof Map<?, ?> object) {
            generator.writeStartObject();
            for (Map.Entry<?, ?> entry : object.entrySet()) {
                generator.writeFieldName((String) entry.getKey());
                write(entry.getValue(), generator);
            }
            generator.writeEndObject();
        } else if (value instanceof List<?> items) {
            generator.writeStartArray();
            for (Object item : items) {
                write(item, generator);
            }
            generator.writeEndArray();
        } else {
            generator.writeObject(value);
        }
    }

    /** As {@link #list}, for a member that an earlier format lacks. */
    <T> List<T> listOrNone(Function<Json, T> reader) {
        return value == null ? List.of() : list(reader);
    }
}
