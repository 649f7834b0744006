package dev.tenon.differential;

import java.util.List;
import java.util.StringJoiner;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Small random tables for {@link HardJoinQueries}, with NULLs, duplicates, ties and a hot key. Every sum over them is exact
 * in any order.
 *
 * <pre>
 * id       unique                        k, j  keys with few values
 * t, u     a time, and a later one       d, z  a date, and a timestamp
 * v, m, x  a BIGINT, DECIMAL and DOUBLE  f     a DOUBLE that may be NaN or infinite
 * s, p     a text, and a short one that may hold wildcards
 * </pre>
 */
record HardJoinTables(Dice dice, int maxRows) {
    private static final String COLUMNS = """
            CAST(id AS INTEGER) AS id, CAST(k AS INTEGER) AS k, CAST(j AS BIGINT) AS j, CAST(t AS INTEGER) AS t,
            CAST(t AS INTEGER) + CAST(length AS INTEGER) AS u, DATE '2020-02-25' + CAST(days AS INTEGER) AS d,
            TIMESTAMP '2020-02-28 21:30:00' + CAST(minutes AS INTEGER) * INTERVAL '25' MINUTE AS z, CAST(v AS BIGINT) AS v,
            CAST(CAST(m AS INTEGER) * 0.25 AS DECIMAL(12, 2)) AS m, CAST(x AS DOUBLE) / 2 AS x, CAST(f AS DOUBLE) AS f,
            CAST(s AS VARCHAR) AS s, CAST(p AS VARCHAR) AS p""";

    /** A query that yields the rows of a new table, in SQL that both engines take. */
    String next() {
        int rows = dice.between(Math.max(1, maxRows / 8), maxRows);
        int keys = dice.between(Math.max(2, rows / 8), Math.max(3, rows / 2));
        int percentNull = dice.pick(List.of(0, 0, 10, 25));
        int percentHot = dice.pick(List.of(0, 0, 20));
        Supplier<Object> key = () -> dice.percent(percentHot) ? 1 : dice.between(0, keys);
        Supplier<Object> time = () -> dice.between(-2, Math.max(6, rows));
        List<Supplier<Object>> columns = List.of(
                key,
                key,
                time,
                () -> dice.between(-1, 4),
                time,
                time,
                () -> dice.percent(5) ? dice.oneOf("9223372036854775807|-9223372036854775807") : dice.between(-9, 9),
                time,
                time,
                () -> "'" + (dice.percent(25) ? dice.oneOf("NaN|inf|-inf|-0.0|1e308") : dice.between(-4, 9) / 10.0)
                        + "'",
                () -> text(6, "a|a|b|b|A|é|%|,"),
                () -> text(3, "a|a|a|b|b|B|é|%|_"));
        StringJoiner values = new StringJoiner(", ");
        for (int id = 0; id < rows; id++) {
            values.add(columns.stream()
                    .map(column ->
                            dice.percent(percentNull) ? "NULL" : column.get().toString())
                    .collect(Collectors.joining(", ", "(" + id + ", ", ")")));
        }
        return "SELECT " + COLUMNS + " FROM (VALUES " + values
                + ") r (id, k, j, t, length, days, minutes, v, m, x, f, s, p)"
                + (dice.percent(3) ? " WHERE id < 0" : "");
    }

    private String text(int maxLength, String letters) {
        return "'" + String.join("", dice.several(0, maxLength, () -> dice.oneOf(letters))) + "'";
    }
}
