package dev.tenon.differential;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Makes tables of the same nested columns, with few distinct values, and NULLs and empties at every level. */
record NestedTables(Dice dice, int maxRows) {
    static final String COLUMNS = "id INTEGER, k INTEGER, w VARCHAR, l INTEGER[], ws VARCHAR[], ll INTEGER[][],"
            + " s STRUCT(a INTEGER, b VARCHAR), ls STRUCT(a INTEGER, b VARCHAR)[], m MAP(VARCHAR, INTEGER),"
            + " d STRUCT(n INTEGER, l INTEGER[], s STRUCT(a INTEGER, b VARCHAR), m MAP(VARCHAR, INTEGER[]))";

    String insertInto(String table) {
        return IntStream.range(0, dice.between(1, maxRows))
                .mapToObj(this::row)
                .collect(Collectors.joining(",\n", "INSERT INTO " + table + " VALUES ", ""));
    }

    private String row(int id) {
        String deep = "{'n': " + number() + ", 'l': " + numbers() + ", 's': " + pair() + ", 'm': "
                + map(numbers(), numbers()) + "}";
        List<String> values = List.of(
                Integer.toString(id),
                number(),
                word(),
                numbers(),
                list(dice.several(0, 3, this::word)),
                list(dice.several(0, 2, this::numbers)),
                pair(),
                list(dice.several(0, 2, this::pair)),
                map(number(), number()),
                orNull(deep));
        return "(" + String.join(", ", values) + ")";
    }

    private String number() {
        return orNull(dice.oneOf("1|1|2|2|3|-1"));
    }

    private String word() {
        return orNull(dice.oneOf("'x'|'x'|'y'|''|'x,y'|'é and more than twelve bytes'"));
    }

    private String numbers() {
        return list(dice.several(0, 3, this::number));
    }

    private String pair() {
        return orNull("{'a': " + number() + ", 'b': " + word() + "}");
    }

    private String list(List<String> elements) {
        return orNull(elements.toString());
    }

    private String map(String x, String y) {
        return orNull(dice.pick(List.of(
                "MAP {}",
                "MAP {'x': " + x + "}",
                "MAP {'x': " + x + ", 'y': " + y + "}",
                "MAP {'y': " + y + ", 'x': " + x + "}")));
    }

    private String orNull(String value) {
        return dice.percent(15) ? "NULL" : value;
    }
}
