package dev.tenon.differential;

import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;

/** Stores a random table with random partitions, buckets, keys and indexes, by several random changes. */
record RandomLayout(RandomTable table, int stride, Dice dice) {
    /** Its first key and its bucket count are those of the group, if it joins that. */
    void create(Referee referee, int groupBuckets) throws SQLException {
        String name = table.name();
        String firstRows = " AS SELECT * FROM (" + table.query() + ") WHERE id % 3 = 0";
        String order = dice.pick(List.of(
                "",
                " PRIMARY KEY (id)",
                " PRIMARY KEY (id)",
                " DUPLICATE KEY " + columns(),
                " DUPLICATE KEY " + columns()));
        referee.execute(
                "CREATE TABLE " + name + order + partitions() + buckets(groupBuckets) + firstRows,
                List.of("CREATE TABLE " + name + firstRows));
        for (int index = dice.between(1, 4); index > 0; index--) {
            referee.execute("CREATE INDEX i" + index + " ON " + name + " " + columns(), List.of());
        }
        for (String rest : List.of("% 3 = 1", "% 6 = 2", "% 6 = 5")) {
            referee.execute("INSERT INTO " + name + " SELECT * FROM (" + table.query() + ") WHERE id " + rest);
        }
        for (String change : dice.several(0, 2, this::change)) {
            referee.execute(change);
        }
    }

    private String change() {
        int key = dice.between(0, table.types().size() - 1);
        String where = " WHERE "
                + dice.pick(List.of("id % 7 = 3", "id = 2", "c" + key + " = " + constant(key), "c" + key + " IS NULL"));
        String value = dice.pick(List.of(
                "NULL",
                constant(key),
                "(SELECT max(o.c" + key + ") FROM " + table.name() + " o WHERE o.id = " + table.name() + ".id + 1)"));
        return dice.percent(40)
                ? "DELETE FROM " + table.name() + where
                : "UPDATE " + table.name() + " SET c" + key + " = " + value + where;
    }

    private String columns() {
        return dice.several(1, 2, () -> dice.oneOf("id|c0|c0|c1|c2|c3")).stream()
                .distinct()
                .collect(Collectors.joining(", ", "(", ")"));
    }

    private String partitions() {
        int key = dice.between(0, table.types().size() - 1);
        if (table.types().get(key) == KeyType.BOOLEAN) {
            return " PARTITION BY LIST(c" + key
                    + ") (PARTITION p0 VALUES IN (true, NULL), PARTITION p1 VALUES IN (false))";
        }
        return dice.percent(50)
                ? ""
                : " PARTITION BY RANGE(c" + key + ") (PARTITION p0 VALUES LESS THAN (" + constant(key)
                        + "), PARTITION p1 VALUES LESS THAN MAXVALUE)";
    }

    private String buckets(int groupBuckets) {
        String grouped = " DISTRIBUTED BY HASH(c0) BUCKETS " + groupBuckets + " PROPERTIES ('colocate_with' = 'g')";
        return dice.pick(List.of(
                "",
                " DISTRIBUTED BY RANDOM BUCKETS 2",
                " DISTRIBUTED BY HASH" + columns() + " BUCKETS 3",
                grouped,
                grouped,
                grouped));
    }

    private String constant(int key) {
        return "("
                + table.types()
                        .get(key)
                        .valueOf(Integer.toString(dice.between(1, 4)), stride)
                        .replace("id %", "1 %") + ")";
    }
}
