package dev.tenon.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.testing.AnalyzedOperator;
import dev.tenon.testing.Sweep;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds a query whose estimates are wrong to its answer, and to about the work of a good plan. */
class ReplanningTest {
    /** Conditions that keep every row, and are estimated to keep one in a thousand. */
    private static final String ALL_GROUPS =
            "count(*) > 0 AND count(*) < 9 AND sum(id) >= 0 AND min(id) >= 0 AND max(id) >= 0";

    private static final String ALL_PAIRS =
            "%1$s.id + %2$s.id >= 0 AND %1$s.id + %2$s.id > -1 AND %1$s.id + %2$s.id > -2 AND %1$s.id + %2$s.id > -3";
    private static final String MISJUDGED_SALES =
            "(SELECT id, max(item) AS item FROM sale GROUP BY id HAVING " + ALL_GROUPS + ")";
    private static final String STAR = "SELECT count(*), sum(k.size) FROM " + MISJUDGED_SALES
            + " s JOIN item i ON i.id = s.item JOIN kind k ON k.id = i.kind";

    private final WatchedDatabase database = new WatchedDatabase();

    @AfterEach
    void close() {
        database.close();
    }

    @Test
    void aFinishedInputIsCountedAndNotReadAgain() {
        createTables(8000, 16);
        String plan = analyze(STAR);

        assertThat(plan).contains("re-planned: sale", "gave 8,000 rows (estimated 8)");
        assertThat(rowsRead(STAR)).isEqualTo(8000 + 800 + 80);
        assertThat(database.run("EXPLAIN ANALYZE FORMAT=JSON " + STAR).get(0)).contains("\"re-planned\"");
        assertThat(database.run(STAR)).containsExactly("8000 | 316000");
    }

    @Test
    void theProfileShowsTheChange() {
        createTables(8000, 16);
        database.set("enable_profile=true");
        database.run(STAR);

        assertThat(String.join(" ", database.run("SHOW PROFILE"))).contains("re-planned");
    }

    @ParameterizedTest
    @ValueSource(strings = {"replanning=false", "disable_join_reorder=true", "batch_size=2048"})
    void aFixedOrSmallQueryKeepsItsPlan(String setting) {
        createTables(800, 16);
        database.set(setting);

        assertThat(analyze(STAR)).doesNotContain("re-planned");
    }

    @Test
    void aHintedOrWellEstimatedQueryKeepsItsPlan() {
        createTables(8000, 16);

        assertThat(analyze(STAR.replaceFirst("SELECT", "SELECT /*+ USE_HASH(i) */")))
                .doesNotContain("re-planned");
        assertThat(analyze(STAR.replace("HAVING " + ALL_GROUPS, ""))).doesNotContain("re-planned");
    }

    @Test
    void anEndlessRecursionKeepsStreamingToItsReaderOrLimit() {
        createTables(8000, 16);
        database.set("max_recursion=3000");
        String sql = "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r) SELECT n FROM r"
                + " JOIN (SELECT id FROM sale WHERE " + "random() < 2 AND ".repeat(5) + "random() < 2) s ON s.id = r.n";

        try (Result result = database.start(sql)) {
            assertThat(result.next()).isTrue();
        }
        assertThat(database.run("SELECT count(*) FROM (" + sql + " LIMIT 3)")).containsExactly("3");
    }

    @Test
    void aNewPlanMayCopyTheReaderOfFinishedRows() {
        createTables(8000, 16);
        String sql = "SELECT count(*), max(y.id / 2), max(x.id / 4) FROM " + MISJUDGED_SALES
                + " x JOIN sale y ON x.item % 2 = y.item % 2 AND x.id <> y.id";

        assertThat(analyze(sql)).contains("re-planned", "UNION ALL");
        assertThat(database.run(sql)).containsExactly("31992000 | 3999.5 | 1999.75");
    }

    @Test
    void aJoinThatExplodesIsAbandonedAtOnce() {
        createTables(8000, 16);
        database.run(
                "CREATE TABLE visit AS SELECT range AS id, range % 80 AS kind, range % 7 AS day FROM range(20000)");
        String sql = "SELECT max(s.id + v.id + i.id) FROM item i JOIN visit v ON v.kind = i.kind AND "
                + ALL_PAIRS.formatted("i", "v") + " AND " + ALL_PAIRS.formatted("v", "i")
                + " JOIN sale s ON s.item + v.day = i.id AND s.id = v.id";
        database.set("replanning=false");
        List<String> expected = database.run(sql);
        long pairs = comparisons(sql);
        database.set("replanning=true", "replanning_batches=1");

        assertThat(analyze(sql)).contains("was stopped at");
        assertThat(comparisons(sql)).isLessThan(pairs / 2);
        assertThat(database.run(sql)).isEqualTo(expected);
    }

    @Test
    void aVolatileCallIsDrawnOnceForEachRow() {
        createTables(8000, 16);
        String sql = """
                WITH drawn AS (SELECT id, item, random() AS r FROM sale WHERE random() < 2 AND random() < 3 AND random() < 4)
                SELECT count(*) FROM drawn x JOIN item i ON i.id = x.item JOIN drawn y ON y.id = x.id AND y.r = x.r""";

        assertThat(analyze(sql)).contains("re-planned");
        assertThat(rowsRead(sql)).isEqualTo(8000 + 800);
        assertThat(database.run(sql)).containsExactly("8000");
    }

    @Test
    void finishedRowsThatHaveSpilledAreKept() {
        createTables(8000, 16);
        database.set("join_buffer_size='1KB'");

        assertThat(analyze(STAR)).contains("re-planned");
        assertThat(rowsRead(STAR)).isEqualTo(8000 + 800 + 80);
        assertThat(database.run(STAR)).containsExactly("8000 | 316000");
        assertThat(database.disk.openFiles()).isZero();
    }

    @Test
    void aWriteIsReplannedToo() {
        createTables(8000, 16);
        database.set("enable_profile=true");
        database.run("CREATE TABLE made AS " + STAR.replace("count(*), sum(k.size)", "s.id, k.size"));

        assertThat(String.join(" ", database.run("SHOW PROFILE"))).contains("re-planned");
        assertThat(database.run("SELECT count(*), sum(size) FROM made")).containsExactly("8000 | 316000");
    }

    @Test
    void adviceStillTellsOfTheEstimate() {
        createTables(16000, 16);

        assertThat(String.join(" ", database.run("ADVISE " + STAR))).contains("bad estimate");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void nothingIsHeldAfterARefusalOrCancelAtAnyReservation(boolean cancels) {
        database.set("threads=1", "batch_size=2", "replanning_batches=16");
        String sql = "SELECT count(*) FROM (SELECT range AS id FROM range(60) GROUP BY ALL HAVING " + ALL_GROUPS
                + ") s JOIN range(70) a ON a.range = s.id JOIN range(9) b ON b.range = s.id % 9";
        assertThat(analyze(sql)).contains("re-planned");
        int fault = 0;
        do {
            fault += Sweep.size(7, 1);
            if (cancels) {
                database.cancelAtReservation(fault);
            } else {
                database.reservations.tripAt(fault);
            }
            try {
                assertThat(database.run(sql)).containsExactly("60");
            } catch (DatabaseException failure) {
                assertThat(failure).hasMessageContaining(cancels ? "cancelled" : "memory");
            }
            database.assertNothingIsHeld("fault " + fault);
        } while (database.reservations.hasTripped());
    }

    /** Each shape has something that a new plan could lose: padded rows, marks, guards, filters of finished inputs, orders. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT s.id, k.id FROM sale s JOIN item i ON i.id = s.item JOIN kind k ON k.id = i.kind WHERE k.size % 3 = 0 AND s.id % 5 > 0 AND i.id % 7 > 1",
                "SELECT i.id, s.id, k.id FROM item i LEFT JOIN sale s ON s.item = i.id AND s.id % 3 = 0 FULL JOIN kind k ON k.id = i.id AND k.size > 1 WHERE coalesce(i.kind, 0) <> 3",
                "SELECT s.id, nullif(s.item, 5) NOT IN (SELECT id FROM item WHERE kind > 1) FROM sale s WHERE s.id % 2 = 0 AND NOT EXISTS (FROM kind k WHERE k.id = s.item AND k.size < s.id)",
                "SELECT k.id, count(*), sum(s.id) FROM sale s JOIN item i ON i.id = s.item JOIN item j ON j.kind = i.kind JOIN kind k ON k.id = j.kind WHERE j.id > 3 AND s.id <> 9 GROUP BY k.id",
                "SELECT s.id, (SELECT max(t.id) FROM sale t WHERE t.item = s.item AND t.id % 4 = 1) FROM sale s JOIN item i ON i.id = s.item WHERE i.kind % 2 = 1",
                "SELECT s.id FROM sale s JOIN item i ON i.id = s.item AND i.kind <> 0 JOIN kind k ON k.id = i.kind AND k.size > 0 WHERE s.id // i.kind > 20 // k.size",
                "WITH w AS (SELECT item, count(*) AS n FROM sale WHERE id % 7 > 2 GROUP BY item) SELECT a.item, b.n FROM w a JOIN item i ON i.id = a.item JOIN w b ON b.item = i.kind WHERE i.id % 3 > 0",
                "SELECT u.id, k.id FROM (SELECT id, item FROM sale WHERE id > 50 UNION ALL (SELECT id, kind FROM item ORDER BY id DESC LIMIT 9)) u JOIN kind k ON u.item BETWEEN k.id AND k.size + 1 JOIN item i ON i.id = u.item WHERE k.id <> 2 AND i.kind % 2 = 0",
                "SELECT * FROM (SELECT s.id, rank() OVER (PARTITION BY i.kind ORDER BY s.id) AS r FROM sale s JOIN item i ON i.id = s.item WHERE i.id % 2 = 0) x ASOF JOIN item j ON x.r >= j.id JOIN kind k ON k.id = j.kind AND k.size <> 1"
            })
    void wrongEstimatesChangeNoAnswer(String sql) {
        createTables(400, 2);
        database.set("replanning=false");
        List<String> expected = database.run(sql);
        database.set("replanning=true");
        int replanned = 0;
        for (int seed = 1; seed <= Sweep.size(9, 30); seed++) {
            database.set(
                    "estimate_error_seed=" + seed,
                    "predicate_transfer=" + (seed % 2 == 0 ? "'always'" : "'auto'"),
                    "join_buffer_size=" + (seed % 3 == 0 ? "'1KB'" : "'1GB'"),
                    "enable_profile=true");
            assertThat(database.run(sql)).as("seed %d", seed).containsExactlyInAnyOrderElementsOf(expected);
            replanned += String.join(" ", database.run("SHOW PROFILE")).contains("re-planned") ? 1 : 0;
        }
        assertThat(replanned).isPositive();
    }

    /** There are ten sales for each item, and ten items for each kind. */
    private void createTables(int sales, int batchSize) {
        database.run("CREATE TABLE sale AS SELECT range AS id, range %% %d AS item FROM range(%d)"
                .formatted(sales / 10, sales));
        database.run("CREATE TABLE item AS SELECT range AS id, range %% %d AS kind FROM range(%d)"
                .formatted(sales / 100, sales / 10));
        database.run("CREATE TABLE kind AS SELECT range AS id, range AS size FROM range(%d)".formatted(sales / 100));
        database.set("threads=2", "batch_size=" + batchSize);
    }

    private String analyze(String sql) {
        return String.join(" ", database.run("EXPLAIN ANALYZE " + sql)).replaceAll(" +", " ");
    }

    private long comparisons(String sql) {
        return database.analyze(sql).stream()
                .filter(AnalyzedOperator::isJoin)
                .mapToLong(join -> join.get("key_comparisons"))
                .sum();
    }

    private long rowsRead(String sql) {
        return database.analyze(sql).stream()
                .filter(operator -> operator.name().equals("SCAN"))
                .mapToLong(scan -> scan.get("rows_read"))
                .sum();
    }
}
