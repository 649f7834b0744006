package dev.tenon.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.testing.AnalyzedOperator;
import dev.tenon.testing.Sweep;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Joins on ORs, and on bands within few keys, compare about as many pairs as they have rows of input and output. */
class JoinSearchCostTest {
    private static final int ROWS = 6_000;

    private static final List<String> SELECTIVE_CONDITIONS = List.of(
            "x.n = y.n OR y.n IS NULL",
            "x.n = y.n OR x.n IS NULL OR y.n IS NULL",
            "x.t = y.t OR x.t + 7 = y.t",
            "x.t IN (y.t, y.n)",
            "x.t = coalesce(y.n, x.t)",
            "x.s = coalesce(nullif(y.s, '00007'), x.s)",
            "coalesce(x.n = y.n, TRUE)",
            "(x.n = y.n) IS NOT FALSE",
            "NOT (x.t <> y.t AND y.t <> 0)",
            "CASE WHEN y.k = 0 THEN x.t = y.t ELSE x.s = y.s END",
            "CASE WHEN x.t = y.t THEN 1 WHEN x.n = y.t + 1 THEN 1 ELSE 0 END = 1",
            "x.t = 0 OR y.t = 0",
            "x.t = y.t OR x.t BETWEEN y.t + 5 AND y.t + 6",
            "x.t BETWEEN y.t AND y.t + 1 OR x.t BETWEEN y.t + 5 AND y.t + 6",
            "(x.k = y.k OR y.k IS NULL) AND (x.n = y.n OR y.n IS NULL) AND (x.s = y.s OR y.s = '*')",
            "x.k = y.k AND (x.t = y.t OR x.n = y.t + 2)",
            "x.k = y.k AND y.t BETWEEN x.t AND x.t + 2",
            "x.k = y.k AND x.t BETWEEN y.t AND y.t + 2",
            "x.k = y.k AND x.t < y.t + 3 AND y.t < x.t + 3",
            "x.k = y.k AND x.id < y.id AND x.t < y.u AND y.t < x.u",
            "x.k = y.k AND greatest(x.t, y.t) < least(x.u, y.u)",
            "x.k = y.k AND x.t >= y.t AND (y.u IS NULL OR x.t < y.u)",
            "x.k = y.k AND x.t >= y.t AND x.t < coalesce(y.u, 9223372036854775807)",
            "x.k = y.k AND x.t BETWEEN y.t AND coalesce(y.u, x.t)",
            "x.k = y.k AND x.s BETWEEN y.s AND y.s || 'z'",
            "x.k = y.k AND x.t / 2 BETWEEN y.t / 2 - 1 AND y.t / 2 + 1",
            "x.k = y.k AND x.d BETWEEN y.d - INTERVAL 1 DAY AND y.d + INTERVAL 1 DAY",
            "x.k = y.k AND CAST(x.s AS INTEGER) = y.t",
            "x.k = y.k AND x.t = 0",
            "x.k = y.k AND y.t * 2 < 2",
            "x.k = y.k AND CAST(x.s AS INTEGER) = 0 AND y.t < 9",
            "x.hot = y.hot AND y.t BETWEEN x.t AND x.t + 2",
            "x.k = y.k AND y.t BETWEEN x.extreme AND x.extreme + 2");

    private final WatchedDatabase database = new WatchedDatabase();

    @AfterEach
    void close() {
        try (database) {
            database.assertNothingIsHeld("the test");
        }
    }

    static Stream<String> selectiveConditions() {
        return Sweep.sample(SELECTIVE_CONDITIONS, 8, 0).stream();
    }

    @ParameterizedTest
    @MethodSource("selectiveConditions")
    void everyKindComparesFewPairs(String condition) {
        createRows(ROWS);
        database.set("disable_join_reorder=true");
        for (String query : List.of(
                "SELECT count(x.id), count(y.id) FROM a x FULL JOIN a y ON %s",
                "SELECT count(y.id) FROM a y LEFT JOIN a x ON %s",
                "SELECT count(*) FROM a x WHERE NOT EXISTS (SELECT 1 FROM a y WHERE %s)",
                "SELECT count(x.n IN (SELECT nullif(y.k, 1) FROM a y WHERE %s)) FROM a x")) {
            assertThat(total(query.formatted(condition), "key_comparisons"))
                    .as(query)
                    .isLessThan(30L * ROWS);
        }
    }

    /** The outer rows are the fewer, and so the build side, when the optimizer is free to choose. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "y.t > x.t",
                "y.k <> x.k",
                "y.one <> x.one",
                "y.k = x.k AND y.t > x.t",
                "y.k = x.k AND y.one <> x.one",
                "y.k = x.k AND y.t <> x.t",
                "y.k = x.k AND y.one IS DISTINCT FROM x.one",
                "y.k = x.k AND y.t > x.t AND y.id < x.id",
                "y.k = x.k OR y.one = x.k OR x.n IS NULL"
            })
    void existsComparesFewPairsWhicheverSideIsBuilt(String condition) {
        createRows(ROWS);
        for (boolean asWritten : new boolean[] {true, false}) {
            database.set("disable_join_reorder=" + asWritten, "batch_size=256");
            String query =
                    "SELECT count(*) FROM a x WHERE id % 2 = 0 AND EXISTS (SELECT 1 FROM a y WHERE " + condition + ")";

            assertThat(total(query, "key_comparisons")).isLessThan(30L * ROWS);
        }
    }

    @Test
    void nearlyUniqueKeysAreOnlyHashed() {
        createRows(ROWS);

        long pairs = total("SELECT count(*) FROM a x JOIN a y ON x.t // 4 = y.t // 4 AND x.t < y.t", "key_comparisons");

        assertThat(pairs).isEqualTo(4L * ROWS);
    }

    @ParameterizedTest
    @ValueSource(strings = {"x.t = y.t OR x.t + 7 = y.t", "x.k = y.k AND y.t BETWEEN x.t AND x.t + 2"})
    void sidesThatDoNotFitAreNotScannedOncePerBlock(String condition) {
        int rows = 40_000;
        createRows(rows);
        database.set("join_buffer_size='64KB'", "batch_size=256");
        String query = "SELECT count(*) FROM a x LEFT JOIN a y ON " + condition;

        assertThat(total(query, "rows_spilled")).isPositive();
        assertThat(total(query, "rows_read")).isEqualTo(2L * rows);
    }

    /** Half of the rows share one {@code hot}. The last two have no {@code u}, and the first an extreme that overflows. */
    private void createRows(int rows) {
        database.run("""
                CREATE VIEW a AS
                SELECT id, t, t %% 2 AS k, nullif(t, 0) AS n, CASE WHEN t < %1$d - 2 THEN t + 2 END AS u,
                       lpad(CAST(t AS VARCHAR), 5, '0') AS s, DATE '2000-01-01' + CAST(t AS INTEGER) AS d,
                       t * (t %% 2) AS hot, t // %1$d AS one, if(t = 0, 9223372036854775807, t) AS extreme
                FROM (SELECT range AS id, range * 7919 %% %1$d AS t FROM range(%1$d))
                """.formatted(rows));
    }

    private long total(String query, String counter) {
        return database.analyze(query).stream()
                .filter(AnalyzedOperator::isJoin)
                .mapToLong(join -> join.get(counter))
                .sum();
    }
}
