package dev.tenon.format.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.tenon.format.common.ByteSink;
import dev.tenon.format.common.UniqueColumnNames;
import dev.tenon.format.text.DateScanner;
import dev.tenon.format.text.MissingValues;
import dev.tenon.format.text.TextFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Makes a {@link JsonProfile} by one pass over a whole file. */
final class JsonProfiler {
    private static final int SPLIT_BYTES = 4 << 20;

    /** No date or spelling of a missing value is longer, so a longer string is not copied out of the parser. */
    private static final int MAX_DATE_LENGTH = 256;

    private static final int MAX_KEYS = 20_000;

    /** Objects with more distinct keys than this use their keys as data, and count as a map. */
    private static final int MAX_NESTED_KEYS = 1000;

    private final TextFile text;
    private final Key root = new Key();
    private final List<JsonSplit> splits = new ArrayList<>();
    private final ByteSink value = new ByteSink();
    private final DateScanner dates = new DateScanner();
    private long rowCount;
    private long objectCount;
    private int keyCount;

    /** A key, with the keys of the objects under it in the order of their first appearance. */
    private static final class Key {
        final ValueProfile profile = new ValueProfile();
        final Map<String, Key> children = new LinkedHashMap<>();
        long lastObject = -1;

        /** Whether the objects under it are not looked into, as they are the values of a map. */
        boolean isOpaque;
    }

    private JsonProfiler(TextFile text) {
        this.text = text;
    }

    static JsonProfile profile(TextFile text) {
        JsonProfiler profiler = new JsonProfiler(text);
        try (RecordParser records = new RecordParser(text, JsonSplit.FILE_START)) {
            records.guard(() -> profiler.scan(records));
        }
        Map<List<String>, ValueProfile> keys = new LinkedHashMap<>();
        flatten(profiler.root, List.of(), keys);
        return new JsonProfile(keys, List.copyOf(profiler.splits));
    }

    private static void flatten(Key parent, List<String> path, Map<List<String>, ValueProfile> keys) {
        parent.children.forEach((name, key) -> {
            List<String> longer = Stream.concat(path.stream(), Stream.of(name)).toList();
            keys.put(longer, key.profile);
            flatten(key, longer, keys);
        });
    }

    private long scan(RecordParser records) throws IOException {
        JsonSplit open = JsonSplit.FILE_START;
        long firstRow = 0;
        long longestRecord = 0;
        for (; records.next(); rowCount++) {
            JsonSplit place = records.place();
            if (text.isSeekable() && place.start() - open.start() >= SPLIT_BYTES && rowCount > firstRow) {
                splits.add(open.withRows(rowCount - firstRow, longestRecord));
                open = place;
                firstRow = rowCount;
                longestRecord = 0;
            }
            addObject(root, records, 0);
            longestRecord = Math.max(longestRecord, records.tokenOffset() - place.start());
        }
        if (rowCount > firstRow) {
            splits.add(open.withRows(rowCount - firstRow, longestRecord));
        }
        return rowCount;
    }

    private void addObject(Key parent, RecordParser records, int depth) throws IOException {
        JsonParser json = records.json();
        long object = objectCount++;
        for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
            json.nextToken();
            if (depth > 0 && parent.children.size() == MAX_NESTED_KEYS && !parent.children.containsKey(name)) {
                becomeMap(parent, records);
            }
            addValue(
                    parent.profile.has(ValueProfile.Kind.MAP) ? element(parent) : child(parent, name, object, records),
                    records,
                    depth);
        }
    }

    private void becomeMap(Key parent, RecordParser records) {
        Key values = new Key();
        values.isOpaque = true;
        parent.children.values().forEach(key -> values.profile.add(key.profile));
        parent.profile.note(ValueProfile.Kind.MAP, text, records.line());
        keyCount -= MAX_NESTED_KEYS;
        parent.children.clear();
        parent.children.put(JsonProfile.ELEMENT, values);
    }

    private static Key element(Key parent) {
        return parent.children.computeIfAbsent(JsonProfile.ELEMENT, added -> new Key());
    }

    private Key child(Key parent, String name, long object, RecordParser records) {
        Key key = parent.children.computeIfAbsent(name, added -> new Key());
        if (key.lastObject == object) {
            throw records.error("has the key " + TextFile.show(name) + " twice in one object");
        }
        if (key.lastObject < 0 && ++keyCount > MAX_KEYS) {
            throw records.error("brings the file to more than " + MAX_KEYS + " columns");
        }
        key.lastObject = object;
        return key;
    }

    private void addValue(Key key, RecordParser records, int depth) throws IOException {
        JsonParser json = records.json();
        JsonToken token = json.currentToken();
        if (token == JsonToken.VALUE_NULL) {
            return;
        }
        ValueProfile.Kind kind = kindOf(token, key.isOpaque || depth >= UniqueColumnNames.MAX_DEPTH);
        boolean readsText =
                kind == ValueProfile.Kind.NUMBER || (kind == ValueProfile.Kind.STRING && key.profile.mayBeDates());
        value.resize(0);
        if (readsText && (kind == ValueProfile.Kind.NUMBER || json.getTextLength() <= MAX_DATE_LENGTH)) {
            JsonValues.appendText(json, value);
            if (kind == ValueProfile.Kind.STRING && MissingValues.contains(value.array(), 0, value.size())) {
                key.profile.addMissingValue();
                return;
            }
        }
        key.profile.note(kind, text, records.line());
        if (kind == ValueProfile.Kind.OBJECT) {
            addObject(key, records, depth + 1);
        } else if (kind == ValueProfile.Kind.LIST) {
            while (json.nextToken() != JsonToken.END_ARRAY) {
                addValue(element(key), records, depth + 1);
            }
        } else if (kind == ValueProfile.Kind.NUMBER) {
            key.profile.addNumber(value);
        } else if (readsText) {
            key.profile.addString(value, dates);
        } else {
            json.skipChildren();
        }
    }

    private static ValueProfile.Kind kindOf(JsonToken token, boolean isOpaque) {
        return switch (token) {
            case START_OBJECT -> isOpaque ? ValueProfile.Kind.DOCUMENT : ValueProfile.Kind.OBJECT;
            case START_ARRAY -> isOpaque ? ValueProfile.Kind.DOCUMENT : ValueProfile.Kind.LIST;
            case VALUE_STRING -> ValueProfile.Kind.STRING;
            case VALUE_TRUE, VALUE_FALSE -> ValueProfile.Kind.BOOLEAN;
            default -> ValueProfile.Kind.NUMBER;
        };
    }
}
