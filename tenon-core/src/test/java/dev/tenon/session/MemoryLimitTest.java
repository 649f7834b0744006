package dev.tenon.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.testing.AnalyzedOperator;
import dev.tenon.testing.Rows;
import dev.tenon.testing.Sweep;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Work that is several times the {@code memory_limit} spills, and gives the answer that it gives without one. */
class MemoryLimitTest {
    private static final String LIMIT = "memory_limit='4MB'";
    private static final String THREE_JOINS =
            "SELECT count(*), sum(a.id + d.k), max(b.text), min(c.text), min(d.text) FROM t a JOIN t b ON a.k = b.id LEFT JOIN t c ON b.k = c.id FULL JOIN t d ON c.text = d.text";
    private static final String GROUPS =
            "SELECT count(*), sum(n * n), sum(top) FROM (SELECT count(*) AS n, max(id) AS top FROM t GROUP BY text)";
    private static final String WINDOW =
            "SELECT sum(id * place) FROM (SELECT id, row_number() OVER (PARTITION BY k % 7 ORDER BY text) AS place FROM t)";

    private final WatchedDatabase database = new WatchedDatabase();

    @BeforeEach
    void createInput() {
        database.set("threads=4");
        database.run(
                "CREATE VIEW t AS SELECT range AS id, range * 7919 % 100000 AS k, 'a text of some length, number ' || range * 31 % 100000 AS text FROM range(100000)");
    }

    @AfterEach
    void close() {
        try (database) {
            database.assertNothingIsHeld("the test");
        }
    }

    static Stream<Arguments> spillingOperators() {
        return Stream.of(
                Arguments.of("AGGREGATE", GROUPS),
                Arguments.of("AGGREGATE", "SELECT count(*), sum(k) FROM (SELECT DISTINCT k, text FROM t)"),
                Arguments.of("AGGREGATE", "SELECT count(DISTINCT text), count(DISTINCT k) FROM t"),
                Arguments.of("SORT", "SELECT id, text FROM t ORDER BY text DESC"),
                Arguments.of("TOP N", "SELECT id, text FROM t ORDER BY text LIMIT 10 OFFSET 90000"),
                Arguments.of("WINDOW", WINDOW),
                Arguments.of(
                        "WINDOW",
                        "SELECT sum(id * total) FROM (SELECT id, sum(k) OVER (ORDER BY text) AS total FROM t)"),
                Arguments.of(
                        "WITH",
                        "WITH w AS MATERIALIZED (SELECT * FROM t) SELECT max(text), sum(id) FROM w UNION ALL SELECT min(text), sum(k) FROM w ORDER BY 1"),
                Arguments.of(
                        "RANGE JOIN",
                        "SELECT count(*), max(b.text) FROM t a LEFT JOIN t b ON a.k BETWEEN b.id AND b.id + 1"),
                Arguments.of(
                        "ASOF JOIN INNER",
                        "SELECT sum(a.id * b.id), max(b.text) FROM t a ASOF JOIN t b ON a.id % 9 = b.id % 9 AND a.k > b.k"),
                Arguments.of(
                        "HASH JOIN INNER",
                        "SELECT count(*), max(a.text), min(b.text) FROM t a JOIN t b ON a.k = b.id OR a.text = b.text"),
                Arguments.of(
                        "HASH JOIN MARK",
                        "SELECT count(*) FROM t WHERE (nullif(k, 3), text) NOT IN (SELECT nullif(id, 4), text FROM t)"));
    }

    static List<Arguments> sampledOperators() {
        return Sweep.sample(spillingOperators().toList(), 3, 0);
    }

    @ParameterizedTest
    @MethodSource("sampledOperators")
    void operatorSpills(String operator, String query) {
        List<String> expected = database.run(query);
        database.set(LIMIT);
        assertThat(Rows.difference(expected, database.run(query), true)).isEmpty();
        assertThat(database.analyze(query)).anyMatch(step -> step.name().startsWith(operator) && step.spilled());
    }

    @ParameterizedTest
    @ValueSource(strings = {LIMIT, "memory_limit='1GB'"})
    @Tag("slow")
    void severalStringKeysStayApartWhenGroupsArePartitioned(String limit) {
        String keys =
                "CASE id % 4 WHEN 0 THEN NULL WHEN 1 THEN '' ELSE 'a' || id % 40000 END AS head, id % 2 AS middle, 'b' || id % 40000 AS body, CASE WHEN id % 3 = 0 THEN '' WHEN id % 3 = 1 THEN 'c' END AS tail";
        String rows = "(SELECT " + keys + " FROM range(200000) AS r (id))";
        List<String> expected =
                database.run("SELECT * FROM " + rows).stream().distinct().toList();
        database.set(limit);
        assertThat(expected).hasSize(120_000);
        assertThat(Rows.difference(expected, database.run("SELECT * FROM " + rows + " GROUP BY ALL"), false))
                .isEmpty();
    }

    @Test
    void temporaryTableSpills() {
        List<String> expected = database.run("SELECT * FROM t");
        database.set(LIMIT);
        database.run("CREATE TEMPORARY TABLE held AS SELECT * FROM t");
        assertThat(database.disk.openFiles()).isOne();
        assertThat(Rows.difference(expected, database.run("SELECT * FROM held"), true))
                .isEmpty();
        database.run("DROP TABLE held");
    }

    @ParameterizedTest
    @ValueSource(strings = {"hash", "grace_hash", "sort_merge"})
    @Tag("slow")
    void theJoinsOfAQueryShareTheLimit(String algorithm) {
        List<String> expected = database.run(THREE_JOINS);
        database.set(LIMIT, "join_algorithm='" + algorithm + "'");
        assertThat(database.run(THREE_JOINS)).isEqualTo(expected);
        assertThat(database.analyze(THREE_JOINS))
                .filteredOn(AnalyzedOperator::isJoin)
                .hasSize(3)
                .allMatch(AnalyzedOperator::spilled);
    }

    /** Each partial group makes the merged one grow, into the room that was set aside for that. */
    @Test
    void oneLargeGroupMergesWithinTheLimit() {
        database.run("CREATE TABLE texts AS SELECT range AS k, repeat('x', 60) || range AS s FROM range(40000)");
        database.set("threads=2", "memory_limit='16MB'");
        for (int run = 0; run < 4; run++) {
            assertThat(database.run("SELECT length(string_agg(s, ',')), median(k) FROM texts"))
                    .containsExactly("2628889 | 19999.5");
        }
        database.run("DROP TABLE texts");
    }

    @Test
    void concurrentQueriesShareTheLimit() throws InterruptedException, ExecutionException {
        List<String> queries = List.of(THREE_JOINS, GROUPS, THREE_JOINS, WINDOW);
        List<List<String>> expected = queries.stream().map(database::run).toList();
        database.set("memory_limit='8MB'");
        ExecutorService users = Executors.newFixedThreadPool(queries.size());
        try {
            List<Future<List<String>>> answers = queries.stream()
                    .map(query -> users.submit(() -> database.runInNewSession(query)))
                    .toList();
            for (int query = 0; query < queries.size(); query++) {
                assertThat(answers.get(query).get()).isEqualTo(expected.get(query));
            }
        } finally {
            users.shutdownNow();
        }
        assertThat(database.disk.mostOpenFiles()).isBetween(1, queries.size());
    }

    @ParameterizedTest
    @ValueSource(strings = {THREE_JOINS, GROUPS, WINDOW})
    void aLimitTooSmallIsAClearError(String query) {
        database.set("memory_limit='1KB'");
        assertThatThrownBy(() -> database.run(query))
                .hasMessageStartingWith("Not enough memory for ")
                .hasMessageContaining("memory_limit");
        assertTheSessionGoesOn();
    }

    @ParameterizedTest
    @ValueSource(strings = {THREE_JOINS, GROUPS, WINDOW, "CREATE TABLE held AS SELECT * FROM t"})
    void aFullDiskIsAClearError(String sql) {
        database.set(LIMIT);
        database.disk.writes.tripAt(1);
        assertThatThrownBy(() -> database.run(sql))
                .hasMessageContainingAll("Cannot write a spill file", "No space left on device", "temp_directory");
        assertTheSessionGoesOn();
    }

    @Test
    void aTempDirectoryThatCannotBeMadeIsAClearError(@TempDir Path folder) throws IOException {
        Path file = Files.createFile(folder.resolve("file"));
        database.set(LIMIT, "temp_directory='" + file + "'");
        assertThatThrownBy(() -> database.run(GROUPS)).hasMessageStartingWith("Cannot write a spill file in " + file);
        assertTheSessionGoesOn();
    }

    private void assertTheSessionGoesOn() {
        database.assertNothingIsHeld("the error");
        database.set(LIMIT);
        assertThat(database.run("SELECT count(*) FROM t")).containsExactly("100000");
    }
}
