package dev.tenon.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.error.ErrorCode;
import dev.tenon.setting.JoinAlgorithmSetting;
import dev.tenon.testing.Rows;
import dev.tenon.testing.Sweep;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Refuses the first reservation of a statement, then the second, and so on until it makes no more; and the same for its
 * spill writes. Each run gives the right rows or a clear error, and leaves nothing behind.
 */
class FaultSweepTest {
    private static final List<String> JOINS = List.of(
            "SELECT * FROM a JOIN b ON a.k = b.k AND a.id <> b.id",
            "SELECT * FROM a FULL JOIN b ON a.text = b.text",
            "SELECT * FROM a SEMI JOIN b ON a.text = b.text",
            "SELECT * FROM b ANTI JOIN a ON a.text = b.text AND a.id > b.id",
            "SELECT id, (k, text) IN (SELECT k, text FROM b) FROM a",
            "SELECT id, text, (SELECT text FROM b WHERE b.id = a.k AND b.text <> a.text) FROM a");

    /** These have algorithms of their own. */
    private static final List<String> SPECIAL_JOINS = List.of(
            "SELECT * FROM a FULL JOIN b ON a.id BETWEEN b.k AND b.k + 1",
            "SELECT * FROM a LEFT JOIN b ON a.k = b.k OR a.text = b.text",
            "SELECT * FROM a FULL JOIN b ON a.id + 1 = b.id OR b.id = 0 OR a.id BETWEEN b.k AND b.k + 1",
            "SELECT * FROM a ASOF LEFT JOIN b ON a.k = b.k AND a.id >= b.id",
            "SELECT id, (SELECT min(b.text) FROM b WHERE b.k = a.k AND b.text <= a.text) FROM a",
            "SELECT id, (SELECT max(b.text) FROM b WHERE b.id BETWEEN a.k AND a.id) FROM a",
            "SELECT id, (SELECT count(*) FROM b WHERE b.id < a.id AND b.k > a.k) FROM a",
            "SELECT * FROM a LEFT JOIN b ON a.text LIKE '%' || b.k || '%'");

    private static final List<String> OTHER_STATEMENTS = List.of(
            "SELECT k, count(*), max(text), count(DISTINCT text) FROM a GROUP BY k",
            "SELECT DISTINCT k, text FROM a",
            "SELECT * FROM a ORDER BY text, id",
            "SELECT * FROM a ORDER BY text, id LIMIT 40",
            "SELECT id, rank() OVER (PARTITION BY text ORDER BY k), sum(k) OVER (ORDER BY id) FROM a",
            "WITH w AS MATERIALIZED (SELECT * FROM a) SELECT * FROM w UNION ALL SELECT * FROM w",
            "CREATE TABLE made AS SELECT * FROM a");

    private final WatchedDatabase database = new WatchedDatabase();

    @AfterEach
    void close() {
        database.close();
    }

    static Stream<Arguments> joins() {
        return Stream.concat(
                Stream.of(JoinAlgorithmSetting.values())
                        .filter(algorithm -> algorithm != JoinAlgorithmSetting.AUTO
                                && algorithm != JoinAlgorithmSetting.INDEX_NESTED_LOOP)
                        .flatMap(algorithm -> Sweep.sample(JOINS, JOINS.size(), algorithm.ordinal()).stream()
                                .map(sql -> Arguments.of(algorithm, sql))),
                SPECIAL_JOINS.stream().map(sql -> Arguments.of(JoinAlgorithmSetting.AUTO, sql)));
    }

    static List<String> otherStatements() {
        return OTHER_STATEMENTS;
    }

    @ParameterizedTest
    @MethodSource("joins")
    void joinSurvivesEachFault(JoinAlgorithmSetting algorithm, String sql) {
        createInput("a", 9, 4, 300);
        createInput("b", 6, 3, 300);
        List<String> expected = answer(sql);
        database.set("threads=2", "batch_size=3", "join_algorithm='" + algorithm + "'");
        refuseEachReservation(sql, expected);

        // The long text makes these few rows outgrow the smallest buffer, and spill.
        database.set("join_buffer_size='1KB'");
        refuseEachReservation(sql, expected);
        failEachWrite(sql, expected);
    }

    @ParameterizedTest
    @MethodSource("otherStatements")
    void otherStatementSurvivesEachRefusedReservation(String sql) {
        createInput("a", 9, 4, 300);
        List<String> expected = answer(sql);
        database.set("threads=2", "batch_size=3");
        refuseEachReservation(sql, expected);
    }

    @ParameterizedTest
    @MethodSource("otherStatements")
    @Tag("slow")
    void otherStatementSurvivesEachFaultWhileItSpills(String sql) {
        createInput("a", 48, 40, 10_000);
        List<String> expected = answer(sql);
        database.set("threads=1", "batch_size=2", "memory_limit='400KB'");
        failEachWrite(sql, expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT /*+ USE_NL(s) */ * FROM a LEFT JOIN stored s ON s.text = a.text",
                "SELECT * FROM stored x FULL JOIN stored y ON x.k = y.k",
                "CREATE TABLE made (id INT PRIMARY KEY, k INT, text TEXT, INDEX i (text)) DISTRIBUTED BY HASH(k) BUCKETS 2 AS SELECT * FROM a"
            })
    void storedTablesSurviveEachRefusedReservation(String sql) {
        createInput("a", 9, 4, 300);
        database.run(
                "CREATE TABLE stored (id INT, k INT, text TEXT, INDEX i (text)) DISTRIBUTED BY HASH(k) BUCKETS 2 AS SELECT * FROM a");
        List<String> expected = answer(sql);
        database.set("threads=2", "batch_size=3", "rescan_batch_size=4");
        refuseEachReservation(sql, expected);
    }

    private void createInput(String name, int rows, int keys, int textLength) {
        database.run(
                "CREATE VIEW %s AS SELECT range AS id, nullif(range * 7 %% %d, 1) AS k, repeat('x', %d) || range * 11 %% %d AS text FROM range(%d)"
                        .formatted(name, keys, textLength, keys + 1, rows));
    }

    private void refuseEachReservation(String sql, List<String> expected) {
        sweep(database.reservations, ErrorCode.OUT_OF_MEMORY, "Not enough memory for ", sql, expected);
    }

    private void failEachWrite(String sql, List<String> expected) {
        sweep(database.disk.writes, ErrorCode.INPUT_OUTPUT, "Cannot write a spill file in ", sql, expected);
    }

    private void sweep(Tripwire fault, ErrorCode code, String message, String sql, List<String> expected) {
        int event = 0;
        do {
            fault.tripAt(++event);
            String run = code + " at " + event + " in " + sql;
            try {
                assertThat(Rows.difference(expected, answer(sql), sql.contains("FROM a ORDER BY")))
                        .as(run)
                        .isEmpty();
            } catch (DatabaseException failure) {
                assertThat(failure).as(run).hasMessageStartingWith(message);
                assertThat(failure.sqlState()).as(run).isEqualTo(code.sqlState());
                assertThat(fault.hasTripped()).as("%s: %s", run, failure).isTrue();
            }
            database.assertNothingIsHeld(run);
        } while (fault.hasTripped());
        fault.disarm();
        assertThat(event).as("runs of %s that met %s", sql, code).isGreaterThan(1);
    }

    /** The rows of a query, or of the table that a statement makes. A statement that fails must make none. */
    private List<String> answer(String sql) {
        List<String> rows = database.run(sql);
        if (!sql.startsWith("CREATE")) {
            return rows;
        }
        try {
            return database.run("SELECT * FROM made");
        } finally {
            database.run("DROP TABLE made");
        }
    }
}
