package dev.tenon.format;

import dev.tenon.format.common.ColumnNames;
import dev.tenon.type.Field;
import dev.tenon.type.Type;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The columns that folders named {@code key=value} give to the files under them. */
final class Partitions {
    private static final String HIVE_NULL = "__HIVE_DEFAULT_PARTITION__";
    private static final Set<String> NULL_NAMES = Set.of("NULL", HIVE_NULL);

    /** No leading zero and no plus sign: the number must spell the folder's name again. */
    private static final Pattern INTEGER = Pattern.compile("0|-?[1-9]\\d{0,17}");

    private Partitions() {}

    /** A column and its value in each file. */
    record Column(Field field, List<@Nullable Object> values) {}

    /** The keys that the paths have; a path without one of them has NULL there. */
    static List<Column> of(List<String> paths) {
        Map<String, String> names = new LinkedHashMap<>();
        List<Map<String, String>> valuesByFile = new ArrayList<>();
        for (String path : paths) {
            Map<String, String> values = new HashMap<>();
            for (String folder : path.substring(0, path.lastIndexOf('/') + 1).split("/", -1)) {
                int equals = folder.indexOf('=');
                if (equals > 0) {
                    String name = unescape(folder.substring(0, equals));
                    String value = folder.substring(equals + 1);
                    names.putIfAbsent(ColumnNames.key(name), name);
                    if (!NULL_NAMES.contains(value)) {
                        values.put(ColumnNames.key(name), unescape(value));
                    }
                }
            }
            valuesByFile.add(values);
        }
        return names.values().stream().map(name -> column(name, valuesByFile)).toList();
    }

    /** The name of the folder that reads back as this key and value. */
    static String folderName(String key, @Nullable String value) {
        return escape(key) + "=" + (value == null ? HIVE_NULL : escape(value));
    }

    /** A first character is escaped too if the text would stand for NULL, or hide its folder. */
    private static String escape(String text) {
        String escaped = URLEncoder.encode(text, StandardCharsets.UTF_8)
                .replace("+", "%20")
                .replace("*", "%2A");
        return NULL_NAMES.contains(text) || text.startsWith(".")
                ? "%%%02X%s".formatted((int) text.charAt(0), escaped.substring(1))
                : escaped;
    }

    private static Column column(String name, List<Map<String, String>> valuesByFile) {
        String key = ColumnNames.key(name);
        List<String> texts = valuesByFile.stream()
                .map(values -> values.get(key))
                .filter(Objects::nonNull)
                .toList();
        Type type = typeOf(texts);
        List<@Nullable Object> values = new ArrayList<>();
        for (Map<String, String> file : valuesByFile) {
            String text = file.get(key);
            values.add(
                    text == null
                            ? null
                            : switch (type.kind()) {
                                case BIGINT -> Long.valueOf(text);
                                case DATE -> LocalDate.parse(text);
                                default -> text;
                            });
        }
        return new Column(new Field(name, type), values);
    }

    private static Type typeOf(List<String> texts) {
        if (texts.isEmpty()) {
            return Type.VARCHAR;
        }
        if (texts.stream().allMatch(INTEGER.asMatchPredicate())) {
            return Type.BIGINT;
        }
        return texts.stream().allMatch(Partitions::isDate) ? Type.DATE : Type.VARCHAR;
    }

    private static boolean isDate(String text) {
        try {
            return LocalDate.parse(text).getYear() <= 9999;
        } catch (DateTimeException e) {
            return false;
        }
    }

    /** Writers escape with percent signs. A plus is itself, and so is a percent sign that escapes nothing. */
    private static String unescape(String text) {
        String escaped = text.replace("+", "%2B").replaceAll("%(?!\\p{XDigit}{2})", "%25");
        return URLDecoder.decode(escaped, StandardCharsets.UTF_8);
    }
}
