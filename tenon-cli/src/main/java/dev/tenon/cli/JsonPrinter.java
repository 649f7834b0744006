package dev.tenon.cli;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.tenon.session.ColumnInfo;
import dev.tenon.session.Result;
import java.io.IOException;
import java.io.Writer;
import java.sql.JDBCType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Prints a result as a JSON array of objects, one per line. Numbers keep all their digits; NaN and the infinities
 * become strings.
 */
final class JsonPrinter implements RowPrinter {
    private final List<ColumnInfo> columns;
    private final List<String> keys;
    private final Writer out;
    private boolean empty = true;

    JsonPrinter(List<ColumnInfo> columns, Writer out) {
        this.columns = columns;
        this.keys =
                distinctNames(columns).stream().map(name -> quoted(name) + ":").toList();
        this.out = out;
    }

    @Override
    public void print(@Nullable String[] row) throws IOException {
        StringBuilder line = new StringBuilder(empty ? "[\n{" : ",\n{");
        for (int column = 0; column < row.length; column++) {
            line.append(column == 0 ? "" : ",")
                    .append(keys.get(column))
                    .append(value(columns.get(column), row[column]));
        }
        out.append(line).append('}');
        empty = false;
    }

    @Override
    public void finish() throws IOException {
        out.write(empty ? "[]\n" : "\n]\n");
    }

    /** The texts of the result's current row, with JSON in place of SQL's text for lists, maps and structs. */
    static @Nullable String[] withNestedAsJson(Result result, @Nullable String[] texts) {
        @Nullable String[] row = new String[texts.length];
        Arrays.setAll(row, column -> isNested(result.columns().get(column)) ? result.getJson(column) : texts[column]);
        return row;
    }

    private static boolean isNested(ColumnInfo column) {
        return !column.members().isEmpty() || column.typeName().equals("JSON");
    }
    /** A join often has two columns of one name, and readers of JSON would drop one. The second {@code id} is {@code id_1}. */
    private static List<String> distinctNames(List<ColumnInfo> columns) {
        Set<String> taken = columns.stream().map(ColumnInfo::name).collect(Collectors.toCollection(HashSet::new));
        List<String> names = new ArrayList<>();
        for (ColumnInfo column : columns) {
            String name = column.name();
            if (names.contains(name)) {
                for (int suffix = 1; !taken.add(name); suffix++) {
                    name = column.name() + "_" + suffix;
                }
            }
            names.add(name);
        }
        return names;
    }

    private static String value(ColumnInfo column, @Nullable String text) {
        if (text == null) {
            return "null";
        }
        boolean finiteNumber = TerminalText.isNumber(column) && Character.isDigit(text.charAt(text.length() - 1));
        return finiteNumber || column.jdbcType() == JDBCType.BOOLEAN || isNested(column) ? text : quoted(text);
    }

    private static String quoted(String text) {
        StringBuilder json = new StringBuilder("\"");
        JsonStringEncoder.getInstance().quoteAsString(text, json);
        return json.append('"').toString();
    }
}
