package dev.tenon.optimize;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.session.Database;
import dev.tenon.session.Session;
import dev.tenon.testing.AnalyzedOperator;
import dev.tenon.testing.Sql;
import dev.tenon.testing.Sweep;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The work of an aggregate over many-to-many joins grows with its input, and so does that of a join with no result. */
class FanoutGrowthTest {
    private static final int ROWS = 2000;
    private static final int GROWTH = 10;
    private static final int MAX_WORK_GROWTH = 15;
    private static final String CHAIN = " FROM t w JOIN t x ON w.k = x.j JOIN t y ON x.k = y.j JOIN t z ON y.k = z.j";
    private static final String STAR = " FROM d JOIN t x ON x.k = d.id JOIN t y ON y.j = d.id";

    private static final List<String> QUERIES = List.of(
            "SELECT count(*)" + CHAIN,
            "SELECT count(*) FROM t z, t w, t y, t x WHERE z.j = y.k AND x.j = w.k AND y.j = x.k",
            "SELECT x.name, sum(w.price), avg(y.real), min(z.id), count(z.v), stddev(w.id)" + CHAIN + " GROUP BY 1",
            "SELECT w.id % 3, z.id % 2, count(*)" + CHAIN + " GROUP BY ROLLUP (1, 2)",
            "SELECT sum(w.id * z.price), sum(x.id - y.id), avg(w.v + z.v)" + CHAIN,
            "SELECT sum(CASE WHEN w.id > 9 THEN z.id ELSE x.id END), max(y.id) FILTER (z.id > 5)" + CHAIN,
            "SELECT sum(100 // (x.id + 1))" + CHAIN,
            "SELECT count(*), sum(coalesce(y.id, 1))" + CHAIN.replace("JOIN", "LEFT JOIN"),
            "SELECT count(*), sum(w.id)" + CHAIN.replace("JOIN", "RIGHT JOIN"),
            "SELECT count(*), max(x.id)" + CHAIN.replace("JOIN", "FULL JOIN"),
            "SELECT count(*), sum(x.id) FROM t x, t y",
            "SELECT count(*) FROM t x JOIN t y ON x.id % 7 = y.id % 7",
            "SELECT count(*) FROM t x JOIN t y USING (name, k)",
            "SELECT count(*) FROM t x JOIN t y ON x.hub = y.hub JOIN t z ON y.hub = z.hub",
            "SELECT count(*) FROM t x JOIN t y ON x.k = y.k WHERE x.id IN (SELECT v FROM t) OR y.j = 1",
            "SELECT DISTINCT w.id" + CHAIN,
            "SELECT DISTINCT w.name, z.name" + CHAIN,
            "SELECT d.id, count(DISTINCT x.id), count(DISTINCT y.id), count(*)" + STAR + " GROUP BY 1",
            "SELECT x.id" + STAR + " UNION SELECT w.id" + CHAIN,
            "SELECT count(*) FROM (SELECT x.id" + STAR + " UNION ALL SELECT w.id" + CHAIN + ")",
            "SELECT id FROM t WHERE EXISTS (SELECT 1" + CHAIN + " WHERE w.j = t.k)",
            "SELECT id FROM t WHERE id NOT IN (SELECT z.v" + CHAIN + ")",
            "SELECT id, (SELECT count(*)" + CHAIN + " WHERE w.id = t.id) FROM t",
            "SELECT y.name, count(*), sum(x.price) FROM t x JOIN t y ON x.k = y.k AND x.id <> y.id GROUP BY 1",
            "SELECT x.id, count(y.id), avg(y.v) FROM t x LEFT JOIN t y ON x.k = y.k AND x.id <> y.id GROUP BY 1",
            "SELECT id, (SELECT count(*) FROM t y WHERE y.k = x.k AND y.id <> x.id) FROM t x",
            "SELECT x.id, max(y.id), avg(y.real) FROM t x JOIN t y ON x.k = y.k AND x.id <> y.id GROUP BY 1",
            "WITH v AS (SELECT x.k, y.j FROM t x JOIN t y ON x.j = y.k) SELECT count(*) FROM v a JOIN v b ON a.j = b.k",
            "SELECT * FROM t w JOIN t x ON w.k = x.j JOIN t y ON x.k = y.j JOIN t z ON z.k = y.k * 2 + 10",
            "SELECT * FROM t w JOIN t x ON w.k = x.j JOIN t y ON x.name = y.other JOIN t z ON y.k = z.j",
            "SELECT * FROM t x JOIN t y ON x.k = y.k JOIN t z ON z.other = y.name AND z.j = y.j");

    private static final Database DATABASE = Database.open();
    private static final Session SMALL = DATABASE.openSession();
    private static final Session LARGE = DATABASE.openSession();

    @BeforeAll
    static void fill() {
        String tables = """
                CREATE TEMP TABLE d AS SELECT range AS id FROM range(10);
                CREATE TEMP TABLE t AS
                SELECT range AS id, range %% 10 AS k, range // 10 %% 10 AS j, NULLIF(range, 7) AS v,
                       'n' || range %% 7 AS name, 'o' || range %% 7 AS other, CAST(range / 4 AS DECIMAL(10, 2)) AS price,
                       range / 8 AS real, CASE WHEN range %% 10 = 0 THEN -1 ELSE range END AS hub
                FROM range(%d)""";
        Sql.run(SMALL, tables.formatted(ROWS));
        Sql.run(LARGE, tables.formatted(GROWTH * ROWS));
    }

    @AfterAll
    static void close() {
        DATABASE.close();
    }

    static List<String> queries() {
        return Sweep.sample(QUERIES, 3, 0);
    }

    @ParameterizedTest
    @MethodSource("queries")
    void workGrowsWithTheInput(String query) {
        long small = work(SMALL, query);
        assertThat(small).isLessThan(100L * ROWS);
        // A runtime filter may spare the small tables most of their rows.
        assertThat(work(LARGE, query)).isLessThan(MAX_WORK_GROWTH * Math.max(small, 5L * ROWS));
    }

    private static long work(Session session, String query) {
        String plan = String.join("\n", Sql.run(session, "EXPLAIN ANALYZE FORMAT=JSON " + query));
        return AnalyzedOperator.parse(plan).stream()
                .mapToLong(
                        operator -> operator.get("rows") + operator.counters().getOrDefault("key_comparisons", 0L))
                .sum();
    }
}
