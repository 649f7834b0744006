package dev.tenon.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.session.Database;
import dev.tenon.session.Result;
import dev.tenon.session.Session;
import dev.tenon.testing.SimulatedCluster;
import dev.tenon.testing.SimulatedCluster.Message;
import dev.tenon.testing.Sql;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** With long strings, each message of a cluster is bounded by bytes, and the driver counts those that it holds. */
class ClusterMemoryTest {
    private static final long MEGABYTE = 1 << 20;
    private static final long LIMIT = 16 * MEGABYTE;
    private static final int ROWS = 800;

    /** 10 kB that differ from the start. */
    private static final String NOTE = "repeat(lpad(CAST(range * 7919 % 1009 AS VARCHAR), 10, '-'), 1000)";

    private static Database database;
    private Session session;

    @BeforeAll
    static void createTable(@TempDir Path folder) {
        database = Database.open(folder);
        try (Session setup = database.openSession()) {
            Sql.run(setup, "CREATE TABLE t AS SELECT range AS id, " + NOTE + " AS note FROM range(" + ROWS + ")");
            Sql.run(setup, "SET memory_limit = '16MB'");
        }
    }

    @BeforeEach
    void connect() {
        session = database.openSession();
        Sql.run(session, "SET cluster = 'simulated:2:16777216'; SET cluster_tasks = 2");
        SimulatedCluster.takeLargestMessages();
    }

    @AfterEach
    void disconnect() {
        session.close();
        assertThat(database.reservedBytes()).isZero();
    }

    @AfterAll
    static void closeDatabase() {
        database.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"shuffle", "broadcast"})
    void aJoinOnLongKeys(String distribution) {
        Sql.run(session, "SET join_distribution = '" + distribution + "'");
        assertThat(Sql.run(session, "SELECT count(*), sum(a.id - b.id) FROM t a JOIN t b ON a.note = b.note"))
                .containsExactly(ROWS + " | 0");
        assertMessagesAreBounded();
    }

    @Test
    void aSortByLongKeysAndItsResult() {
        List<String> prefixes = new ArrayList<>();
        try (Result result = session.execute("SELECT id, note FROM t ORDER BY note")) {
            while (result.next()) {
                prefixes.add(result.getString(1).substring(0, 10));
            }
        }
        assertThat(prefixes).hasSize(ROWS).doesNotHaveDuplicates().isSorted();
        assertMessagesAreBounded();
    }

    @Test
    void keysThatDifferOnlyPastTheSampledPrefixAreSorted() {
        String query = "SELECT id FROM t ORDER BY repeat('x', 300) || lpad(CAST(id AS VARCHAR), 3, '0') DESC";
        assertThat(Sql.run(session, query))
                .isEqualTo(IntStream.range(0, ROWS)
                        .mapToObj(row -> String.valueOf(ROWS - 1 - row))
                        .toList());
    }

    /** The tasks with notes write to the shuffle, and the others return their rows inline. */
    @Test
    void aResultOfSeveralRoundsOutlivesTheLossOfItsPages() throws Exception {
        Sql.run(session, "SET cluster_tasks = 8");
        List<String> ids = IntStream.range(0, ROWS).mapToObj(String::valueOf).toList();
        String query = "SELECT id, CASE WHEN id % 300 < 100 THEN left(note, 2000) END FROM t";
        int task = 0;
        while (SimulatedCluster.losingOutputBefore(
                task,
                () -> assertThat(Sql.run(session, query))
                        .map(row -> row.substring(0, row.indexOf(' ')))
                        .isEqualTo(ids))) {
            task++;
        }
        assertThat(task).isGreaterThan(8);
    }

    @Test
    void unreadResultsHoldOnlyWhatCanSpill() {
        List<Result> unread = new ArrayList<>();
        for (int count = 0; count < 16; count++) {
            unread.add(
                    session.execute("SELECT a.note FROM t a JOIN [broadcast] (FROM t WHERE id < 40) b ON a.id = b.id"));
            assertThat(unread.get(count).next()).isTrue();
        }
        assertThat(database.reservedBytes()).isLessThan(16 * 40 * 10_000 + MEGABYTE);
        unread.forEach(Result::close);
    }

    @ParameterizedTest
    @CsvSource({"50, true", "600, false"})
    void aTemporaryTableIsSentOnlyIfItFits(int rows, boolean sent) {
        Sql.run(session, "CREATE TEMPORARY TABLE kept AS FROM t WHERE id < " + rows);
        SimulatedCluster.takeLargestMessages();
        assertThat(Sql.run(session, "SELECT count(*), sum(length(note)) FROM kept"))
                .containsExactly(rows + " | " + rows * 10_000);
        assertThat(SimulatedCluster.takeLargestMessages().containsKey(Message.TASK_INPUT))
                .isEqualTo(sent);
    }

    private static void assertMessagesAreBounded() {
        Map<Message, Long> largest = SimulatedCluster.takeLargestMessages();
        assertThat(largest.get(Message.BLOCK)).isLessThan(MEGABYTE / 3);
        assertThat(largest)
                .allSatisfy((kind, bytes) -> assertThat(bytes).as("%s", kind).isLessThan(LIMIT / 6));
    }
}
