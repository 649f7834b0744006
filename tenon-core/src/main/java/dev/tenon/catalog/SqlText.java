package dev.tenon.catalog;

import dev.tenon.function.ValueText;
import dev.tenon.type.Field;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Vectors;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Prints identifiers and values as SQL that parses back to the same. */
public final class SqlText {
    private SqlText() {}

    public static String quoted(String text, char quote) {
        String mark = String.valueOf(quote);
        return mark + text.replace(mark, mark + mark) + mark;
    }

    /** A literal that yields the value when cast to its type. */
    public static String value(Type type, @Nullable Object value, ZoneId zone) {
        if (value == null) {
            return "NULL";
        }
        if (value instanceof Sequence.NextValue next) {
            return next.toString();
        }
        String text = ValueText.format(type, value, zone);
        return type.isInteger() || type.isDecimal() ? text : quoted(text, '\'');
    }

    /** One row of a key for an error message, as in {@code shop = 7, day = '2024-01-31'}. */
    public static String key(List<Field> fields, Batch rows, int row, ZoneId zone) {
        return IntStream.range(0, fields.size())
                .mapToObj(column -> {
                    Type type = fields.get(column).type();
                    return fields.get(column).name() + " = "
                            + value(type, Vectors.get(type, rows.column(column), row), zone);
                })
                .collect(Collectors.joining(", "));
    }
}
