package dev.tenon.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.fail;

import dev.tenon.testing.Rows;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A query that is parked on an unread result gives up its memory when others need it, and later goes on with the right rows. */
class UnreadResultTest {
    private static final long SMALL_BUFFERS = 256 << 10;
    private static final String ENDLESS = "range(1000000000000)";

    private static final String ENDLESS_PRODUCT = "SELECT r.range, t.text FROM " + ENDLESS + " r, t";

    private final WatchedDatabase database = new WatchedDatabase();

    @BeforeEach
    void createInput() {
        database.set("threads=2", "disable_join_reorder=true", "memory_limit='8MB'");
        database.run(
                "CREATE VIEW t AS SELECT range AS id, range * 7919 % 20000 AS k, 'a text of some length, number ' || range * 31 % 20000 AS text FROM range(20000)");
    }

    @AfterEach
    void close() {
        try (database) {
            database.assertNothingIsHeld("the test");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT a.id, b.text FROM t a FULL JOIN t b ON a.k = b.id + 15000",
                "SELECT /*+ SET_VAR(join_algorithm = grace_hash) */ a.id, b.text FROM t a JOIN t b ON a.k = b.id",
                "SELECT /*+ SET_VAR(join_algorithm = sort_merge) */ a.id, b.text FROM t a JOIN t b ON a.k = b.id",
                "SELECT a.id, b.text FROM t a JOIN t b ON a.k BETWEEN b.id AND b.id + 1",
                "SELECT text, count(*), max(id) FROM t GROUP BY text",
                "SELECT id, text, sum(k) OVER (ORDER BY text ROWS 3 PRECEDING) FROM t",
                "WITH w AS MATERIALIZED (FROM t) SELECT a.id, b.text FROM w a JOIN w b ON a.k = b.id UNION ALL SELECT k, text FROM w"
            })
    void givesUpItsMemoryAndKeepsItsRows(String query) {
        List<String> expected = database.run(query);
        assertThat(Rows.difference(expected, readWithSuspensions(query, Integer.MAX_VALUE, 15_000), false))
                .isEmpty();
    }

    /** Each of these has more rows than a suspended query may queue, and gives them in the same order every time. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT text, text AS again, text || text FROM t ORDER BY k",
                "SELECT r.range, t.text FROM " + ENDLESS + " r JOIN t ON r.range % 20000 = t.id",
                ENDLESS_PRODUCT,
                "SELECT r.range, t.text, u.k FROM " + ENDLESS
                        + " r JOIN t u ON r.range % 20000 = u.id LEFT JOIN t ON u.k % 2 = t.id % 2",
                "SELECT a.id, b.text FROM t a, t b",
                "SELECT /*+ SET_VAR(join_algorithm = sort_merge) */ a.id, b.text FROM t a JOIN t b ON a.k % 2 = b.k % 2",
                "WITH RECURSIVE r AS (SELECT range AS n, range AS m FROM range(2000) UNION SELECT n + 1000, m + 1000 FROM r) SELECT n, repeat('x', 100) || m FROM r"
            })
    @Tag("slow")
    void aResultWithoutEndGoesOnInOrder(String query) {
        int count = 80_000;
        List<String> expected = new ArrayList<>();
        try (Result result = database.start(query)) {
            read(result, count, expected);
        }
        assertThat(Rows.difference(expected, readWithSuspensions(query, count, 60_000), true))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"probe.parquet", "probe.csv"})
    @Tag("slow")
    void aScanResumesWithinItsSplit(String name, @TempDir Path folder) {
        String file = "'" + folder.resolve(name) + "'";
        database.run("COPY (FROM t) TO " + file);
        String query = "SELECT p.id, p.text, t.text FROM " + file + " p JOIN t ON p.k % 4000 = t.id % 4000";
        assertThat(Rows.difference(database.run(query), readWithSuspensions(query, Integer.MAX_VALUE, 45_000), true))
                .isEmpty();
    }

    /** Joins that fan out, in a memory so small that they are suspended within a probe batch, often, and on several threads. */
    @ParameterizedTest
    @ValueSource(
            strings = {"hash", "grace_hash", "sort_merge", "block_nested_loop", "nested_loop", "index_nested_loop"})
    @Tag("slow")
    void everyAlgorithmResumesWithinAFanOut(String algorithm) {
        database.run("CREATE TABLE s (id BIGINT PRIMARY KEY, k BIGINT, text VARCHAR)");
        database.run("INSERT INTO s SELECT id, nullif(k % 9, 8), text FROM t WHERE id < 900");
        database.run("CREATE INDEX by_k ON s (k)");
        database.set("memory_limit='2MB'", "threads=3", "batch_size=300", "join_algorithm='" + algorithm + "'");
        for (String from : List.of(
                "s a FULL JOIN s b ON a.k = b.k AND a.id + 100 < b.id * 2",
                "s a LEFT JOIN s b ON a.k = b.k JOIN s c ON c.id = a.id + 1",
                "s a JOIN s b ON a.id < b.id AND b.id < a.id + 100",
                "(FROM s WHERE id < 90) a JOIN s c ON a.k = c.k JOIN (FROM s WHERE id < 90) b ON b.k = c.k")) {
            String query = "SELECT a.id, b.text, a.text FROM " + from;
            assertThat(Rows.difference(database.run(query), readWithSuspensions(query, Integer.MAX_VALUE, 7000), false))
                    .as(query)
                    .isEmpty();
        }
        database.run("DROP TABLE s");
    }

    /** A volatile condition cannot be replayed, so the join's pending output is saved. */
    @Test
    void theSavedOutputOfAJoinIsSpilled() {
        String query =
                "SELECT a.id, b.text FROM (FROM t WHERE id < 800) a JOIN t b ON a.k % 100 = b.k % 100 AND random() < 1 + a.id + b.id";
        assertThat(Rows.difference(database.run(query), readWithSuspensions(query, Integer.MAX_VALUE, 50_000), false))
                .isEmpty();
    }

    @Test
    void oneThreadReadsManyResultsInTurn() {
        List<Result> results = IntStream.range(0, 12)
                .mapToObj(unused ->
                        database.start("SELECT r.range, t.text FROM range(40000) r JOIN t ON r.range % 20000 = t.id"))
                .toList();
        for (long row = 0; row < 40_000; row++) {
            for (Result result : results) {
                if (!result.next() || result.getLong(0) != row) {
                    fail("Row " + row + " is missing");
                }
            }
        }
        assertThat(results).noneMatch(Result::next);
    }

    /** Each fits alone, and none can be restarted once it has given a row. */
    @Test
    @Tag("slow")
    void recursionsThatAreReadAtOnceTakeTurns() {
        database.set("memory_limit='16MB'");
        String query =
                "WITH RECURSIVE r AS (SELECT range AS n FROM range(2000) UNION SELECT n + 2000 FROM r WHERE n < 200000) FROM r";
        List<CompletableFuture<Long>> counts = IntStream.range(0, 8)
                .mapToObj(unused ->
                        CompletableFuture.supplyAsync(() -> countRows(query), work -> new Thread(work).start()))
                .toList();
        assertThat(counts.stream().map(CompletableFuture::join)).containsOnly(202_000L);
    }

    /** Each round finds half of its rows again, and every seventh string is long enough to be stored as a digest. */
    @Test
    void theDistinctRowsOfARecursionSpill() {
        database.set("memory_limit='2MB'");
        String query = """
                WITH RECURSIVE r AS (
                  SELECT range AS n, '' AS s FROM range(4000)
                  UNION
                  SELECT m, repeat('x', CASE WHEN m % 7 = 0 THEN 300 ELSE 3 END) || m
                  FROM (SELECT 4000 + (n + d) % 40000 AS m FROM r, (VALUES (0), (-4000)) v (d) WHERE n + d >= 0))
                SELECT count(*), count(DISTINCT n), sum(n) FROM r""";
        assertThat(database.run(query)).containsExactly("44000 | 44000 | 967978000");
    }

    @Test
    void aSmallResultThatIsNeverReadHoldsNothing() {
        Result result = database.start("SELECT 1");
        takeAllBut(0);
        assertThat(result.next()).isTrue();
    }

    @Test
    void aCancelledResultGivesUpItsMemoryBeforeItIsRead() {
        Result result = database.start(ENDLESS_PRODUCT);
        database.cancel();
        takeNearlyAllMemory();
        assertThatThrownBy(result::next).hasMessage("The statement was cancelled");
    }

    private long countRows(String query) {
        try (Session session = database.database().openSession();
                Result result = session.execute(query)) {
            long rows = 0;
            while (result.next()) {
                rows++;
            }
            return rows;
        }
    }

    private List<String> readWithSuspensions(String query, int count, int rowsBetween) {
        List<String> rows = new ArrayList<>();
        try (Result result = database.start(query)) {
            do {
                takeNearlyAllMemory();
            } while (read(result, Math.min(rowsBetween, count - rows.size()), rows) && rows.size() < count);
        }
        return rows;
    }

    /** Reserves as another statement would. This fails unless the open results give up all but some small buffers. */
    private void takeNearlyAllMemory() {
        takeAllBut(SMALL_BUFFERS);
    }

    private void takeAllBut(long bytes) {
        try (Session other = database.database().openSession();
                Execution statement = new Execution(other, SqlStatement.parse("SELECT 1"), other.settings())) {
            statement.memory().reserve("a test").grow(other.engine().memory().limit() - bytes);
        }
    }

    /** Returns whether there were as many rows. */
    private static boolean read(Result result, int count, List<String> rows) {
        for (int row = 0; row < count; row++) {
            if (!result.next()) {
                return false;
            }
            rows.add(result.getString(0) + " | " + result.getString(1)
                    + (result.columns().size() > 2 ? " | " + result.getString(2) : ""));
        }
        return true;
    }
}
