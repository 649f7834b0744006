package dev.tenon.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.testing.Sweep;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Joins on several bands give the rows of a nested loop, on inputs large enough for a k-d tree of several levels. */
class BoxJoinTest {
    private static final List<String> CONDITIONS = List.of(
            "abs(x.a - y.a) <= 1 AND abs(x.b - y.b) < 30",
            "x.a <= y.a + y.c AND x.a + x.c >= y.a AND x.b < y.b + y.c AND x.b + x.c > y.b",
            "y.a BETWEEN x.a AND x.a + 9 AND y.s BETWEEN x.s AND x.s || 'z' AND abs(x.c - y.c) < 2",
            "x.c = y.c AND y.a BETWEEN x.a - 20 AND x.a AND y.b / 2 BETWEEN x.b / 2 AND x.b");

    private static final List<String> QUERIES = List.of(
            "SELECT count(*), sum(x.id * y.id) FROM t x FULL JOIN t y ON %s",
            "SELECT count(*), sum(id) FROM t x WHERE id < 300 AND EXISTS (SELECT 1 FROM t y WHERE y.id >= 300 AND %s)",
            "SELECT count(*), sum(id) FROM t x WHERE NOT EXISTS (SELECT 1 FROM t y WHERE y.id < 200 AND %s)");

    @AutoClose
    private final WatchedDatabase database = new WatchedDatabase();

    @Test
    void keepsTheRowsOfANestedLoop() {
        database.run("""
                CREATE TABLE t AS SELECT range AS id, nullif(range * 7919 % 101, 0) AS a, nullif(range * range % 97, 1) AS b,
                    range % 5 AS c, CAST(range * 31 % 53 AS VARCHAR) AS s
                FROM range(800)""");
        List<String> queries = CONDITIONS.stream()
                .flatMap(condition -> QUERIES.stream().map(form -> form.formatted(condition)))
                .toList();
        for (String query : Sweep.sample(queries, 4, 0)) {
            database.set("join_algorithm='block_nested_loop'", "batch_size=2048");
            List<String> expected = database.run(query);
            for (String batchSize : List.of("batch_size=2048", "batch_size=7")) {
                database.set("join_algorithm='auto'", batchSize);
                assertThat(database.run(query)).as(query).isEqualTo(expected);
            }
        }
    }
}
