package dev.tenon.cli;

import dev.tenon.session.ColumnInfo;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Prints the result of COMPARE JOINS, with each prediction under its measurement. Columns that are zero in every row
 * are omitted.
 */
final class ComparisonPrinter implements RowPrinter {
    private static final String PREDICTED = "predicted_";

    private final List<String> names;
    private final Writer out;
    private final List<@Nullable String[]> rows = new ArrayList<>();

    ComparisonPrinter(List<ColumnInfo> columns, Writer out) {
        this.names = columns.stream().map(ColumnInfo::name).toList();
        this.out = out;
    }

    @Override
    public void print(@Nullable String[] row) {
        rows.add(row);
    }

    @Override
    public void finish() throws IOException {
        List<String> shown = names.stream()
                .filter(name -> !name.startsWith(PREDICTED)
                        && !name.equals("chosen")
                        && !name.equals("note")
                        && hasValues(name))
                .toList();
        TablePrinter table = new TablePrinter(
                shown,
                shown.stream()
                        .map(name -> name.equals("time_ms") || names.contains(PREDICTED + name))
                        .toList(),
                out);
        for (@Nullable String[] row : rows) {
            table.print(shown.stream().map(name -> cell(row, name)).toArray(String[]::new));
            table.print(shown.stream()
                    .map(name ->
                            names.contains(PREDICTED + name) ? "(" + count(value(row, PREDICTED + name)) + ")" : "")
                    .toArray(String[]::new));
        }
        table.finish();
        out.write("* The optimizer's choice. Predictions stand in parentheses, under what was measured.\n");
        for (@Nullable String[] row : rows) {
            out.write(
                    value(row, "note").isEmpty()
                            ? ""
                            : value(row, "algorithm") + ", " + value(row, "distribution") + ": "
                                    + TerminalText.visible(value(row, "note")) + "\n");
        }
    }

    private boolean hasValues(String name) {
        return rows.stream()
                .flatMap(row -> Stream.of(value(row, name), value(row, PREDICTED + name)))
                .anyMatch(value -> !value.matches("0|none|"));
    }

    private String cell(@Nullable String[] row, String name) {
        String value = value(row, name);
        return names.contains(PREDICTED + name)
                ? count(value)
                : name.equals("algorithm") && value(row, "chosen").equals("true") ? value + " *" : value;
    }

    private String value(@Nullable String[] row, String name) {
        return names.contains(name) ? Objects.toString(row[names.indexOf(name)], "") : "";
    }

    private static String count(String digits) {
        return digits.isEmpty() ? "" : String.format(Locale.ROOT, "%,d", Long.parseLong(digits));
    }
}
