package dev.tenon.differential;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A table with a unique {@code id} and a few keys of random types, with NULLs and duplicates.
 *
 * @param query yields the rows, in SQL that both engines take
 */
record RandomTable(String name, List<Column> columns, List<KeyType> types, String query) {
    private static final int KEYS = 4;

    /** In a large table, about this many rows share one hot key: a long chain, whose cube is still small. */
    private static final int HOT_ROWS = 15;

    /** @param stride the distance between neighbouring numeric keys */
    static RandomTable generate(String name, Size size, int stride, Dice dice) {
        return generate(
                name,
                size,
                stride,
                dice,
                key -> dice.pick(key == 0 ? List.of(KeyType.INTEGER, KeyType.BIGINT) : List.of(KeyType.values())));
    }

    static RandomTable generate(String name, Size size, int stride, Dice dice, IntFunction<KeyType> typeOfKey) {
        List<Column> columns = new ArrayList<>(List.of(KeyType.INTEGER.column("id")));
        List<KeyType> types = new ArrayList<>();
        StringJoiner select = new StringJoiner(", ", "SELECT id, ", "");
        for (int key = 0; key < KEYS; key++) {
            KeyType type = typeOfKey.apply(key);
            columns.add(type.column("c" + key));
            types.add(type);
            select.add(type.valueOf("k" + key, stride) + " AS c" + key);
        }
        String keyNames = IntStream.range(0, KEYS).mapToObj(key -> ", k" + key).collect(Collectors.joining());
        String keys = size == Size.TINY || dice.percent(20) ? listedKeys(dice) : computedKeys(size, dice);
        String emptied = dice.percent(7) ? " WHERE id < 0" : "";
        return new RandomTable(name, columns, types, select + " FROM (" + keys + ") v(id" + keyNames + ")" + emptied);
    }

    private static String listedKeys(Dice dice) {
        String values = dice.pick(List.of("0|1|2|3|4|NULL", "0|1|2|3|4|NULL", "0|1|2|3|4|5|6", "1|1|1|3|NULL"));
        StringJoiner rows = new StringJoiner(", ", "VALUES ", "");
        int rowCount = dice.between(1, Size.TINY.maxRows);
        for (int id = 0; id < rowCount; id++) {
            // A typed NULL in the first row keeps a column that holds nothing else an integer.
            String nullText = id == 0 ? "CAST(NULL AS INTEGER)" : "NULL";
            List<String> keys =
                    dice.several(KEYS, KEYS, () -> dice.oneOf(values).replace("NULL", nullText));
            rows.add("(" + id + ", " + String.join(", ", keys) + ")");
        }
        return rows.toString();
    }

    private static String computedKeys(Size size, Dice dice) {
        int rowCount = dice.between(size.maxRows / 10, size.maxRows);
        List<String> keys = dice.several(KEYS, KEYS, () -> computedKey(rowCount, dice));
        return "SELECT range, " + String.join(", ", keys) + " FROM range(" + rowCount + ")";
    }

    /** Unique, or each value a few times; ascending, which lets scans skip row groups, or scattered. */
    private static String computedKey(int rowCount, Dice dice) {
        int distinct = rowCount / dice.between(1, 3);
        String key = "range * " + dice.oneOf("1|7919|104729") + " % " + distinct;
        if (dice.percent(25)) {
            key = "CASE WHEN range % " + rowCount / HOT_ROWS + " = 0 THEN 2 ELSE " + key + " END";
        }
        return dice.percent(50) ? "CASE WHEN range % " + dice.between(2, 30) + " <> 1 THEN " + key + " END" : key;
    }

    List<Column> columnsOf(String alias) {
        return columns.stream()
                .map(column -> column.named(alias + "." + column.sql()))
                .toList();
    }
}
