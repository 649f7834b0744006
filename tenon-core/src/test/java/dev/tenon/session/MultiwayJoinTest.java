package dev.tenon.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.testing.AnalyzedOperator;
import dev.tenon.testing.Rows;
import dev.tenon.testing.Sweep;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The multiway join gives the rows of hash joins, with work in proportion to its input and its answer, in any memory. */
class MultiwayJoinTest {
    private static final String TRIANGLES = " FROM e x JOIN e y ON x.t = y.s JOIN e z ON y.t = z.s AND z.t = x.s";
    private static final String SQUARES =
            " FROM e w JOIN e x ON w.t = x.s JOIN e y ON x.t = y.s JOIN e z ON y.t = z.s AND z.t = w.s";

    private static final List<String> SETTINGS = List.of(
            "threads=1",
            "threads=3 batch_size=3 predicate_transfer='always'",
            "threads=2 batch_size=2 join_buffer_size='1KB'",
            "cluster='simulated:3:0' cluster_tasks=4");

    private final WatchedDatabase database = new WatchedDatabase();

    @AfterEach
    void close() {
        try (database) {
            database.run("DROP TABLE IF EXISTS e");
            database.assertNothingIsHeld("the test");
        }
    }

    static LongStream seeds() {
        long first = Long.getLong("seed", 0);
        return LongStream.range(first, first + Integer.getInteger("seeds", Sweep.size(2, 12)));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void givesTheRowsOfHashJoins(long seed) {
        CyclicQueries queries = new CyclicQueries(seed);
        List<String> tables = queries.tables();
        tables.forEach(database::run);
        for (int number = 0; number < 12; number++) {
            String query = queries.query();
            database.set("join_algorithm='hash'");
            List<String> expected = database.run(query);
            String[] settings = SETTINGS.get(number % SETTINGS.size()).split(" ");
            database.set("join_algorithm='multiway'");
            database.set(settings);
            assertThat(Rows.difference(expected, database.run(query), false))
                    .as("seed %d, %s:%n%s;%n%s", seed, List.of(settings), String.join(";\n", tables), query)
                    .isEmpty();
            for (String setting : settings) {
                database.run("RESET " + setting.substring(0, setting.indexOf('=')));
            }
        }
        database.run("DROP TABLE g0");
        database.run("DROP TABLE g1");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT count(*)" + TRIANGLES,
                "SELECT x.s, y.s, z.s" + TRIANGLES,
                "SELECT count(*) FROM e x, e y, e z WHERE 'v' || x.t = 'v' || y.s AND y.t = z.s AND z.t + 0 = x.s",
                "SELECT count(*) FROM e x JOIN e y ON x.t = y.s WHERE (y.t, x.s) IN (SELECT s, t FROM e)",
                "SELECT * FROM e x WHERE EXISTS (SELECT 1 FROM e y JOIN e z ON y.t = z.s WHERE y.s = x.t AND z.t = x.s)"
            })
    void aHubCostsNoMoreThanItsRows(String query) {
        createHub(3000);
        assertThat(multiwayJoin(query).get("key_comparisons")).isBetween(6000L, 10 * 6000L);
    }

    @Test
    void aFileIsReadOnce(@TempDir Path folder) {
        createHub(3000);
        String file = "'" + folder.resolve("e.csv") + "'";
        database.run("COPY e TO " + file);
        String query = "SELECT count(*)" + TRIANGLES.replace(" e ", " " + file + " ") + " WHERE x.s < 2";
        assertThat(database.run(query)).containsExactly("2");
        assertThat(database.analyze(query))
                .filteredOn(operator -> operator.name().equals("SCAN"))
                .hasSize(1);
    }

    @Test
    void aLongCycleIsCountedWithoutListingIt() {
        database.run("CREATE TABLE e AS SELECT range // 40 AS s, range % 40 AS t FROM range(1600)");
        assertThat(database.run("SELECT count(*)" + SQUARES)).containsExactly("2560000");
        AnalyzedOperator join = multiwayJoin("SELECT count(*)" + SQUARES);
        assertThat(join.get("key_comparisons")).isLessThan(5 * 40 * 40 * 40);
        assertThat(join.get("rows")).isLessThan(1600);
    }

    @Test
    void aCountBeyondBigintIsAnErrorAndAnExtremeIsNot() {
        database.run("CREATE TABLE e AS SELECT 1 AS s, 1 AS t FROM range(60000)");
        database.set("join_algorithm='multiway'", "disabled_rules='eager_aggregation'");
        assertThat(database.run("SELECT count(*)" + TRIANGLES)).containsExactly("216000000000000");
        assertThat(database.run("SELECT max(w.s)" + SQUARES)).containsExactly("1");
        assertThatThrownBy(() -> database.run("SELECT count(*)" + SQUARES)).hasMessageContaining("out of range");
    }

    @Test
    void anEndlessResultIsCutByALimitAndCancelled() {
        database.run("CREATE TABLE e AS SELECT 1 AS s, 1 AS t, range AS id FROM range(5000)");
        database.set("join_algorithm='multiway'");
        String query = "SELECT w.id, x.id, y.id" + SQUARES;
        assertThat(database.run(query + " LIMIT 5")).hasSize(5);
        try (Result result = database.start(query)) {
            assertThat(result.next()).isTrue();
            database.cancel();
            assertThatThrownBy(result::buffer).hasMessage("The statement was cancelled");
        }
    }

    @Test
    @Tag("slow")
    void spillsUnderASmallLimit() {
        database.run("CREATE VIEW v AS SELECT 0 AS s, range AS t FROM range(1, 60000)"
                + " UNION ALL SELECT range, 0 FROM range(1, 60000) UNION ALL SELECT 1, 2 FROM range(80000)");
        database.set("memory_limit='4MB'", "threads=2");
        String query = "SELECT count(*)" + TRIANGLES.replace(" e ", " v ");
        assertThat(database.run(query)).containsExactly("240000");
        AnalyzedOperator join = multiwayJoin(query);
        assertThat(join.spilled()).isTrue();
        assertThat(join.get("partition_levels")).isPositive();
    }

    @ParameterizedTest
    @ValueSource(strings = {"1GB", "64KB"})
    @Tag("slow")
    void anUnreadResultGivesUpItsTries(String buffer) {
        database.run("CREATE VIEW v AS SELECT range // 300 AS s, 'v' || range % 300 AS name, range % 300 AS t"
                + " FROM range(90000) WHERE range % 7 < 2");
        database.set(
                "memory_limit='8MB'", "threads=2", "join_algorithm='multiway'", "join_buffer_size='" + buffer + "'");
        String query = "SELECT x.name || ' ' || y.t || ' ' || z.t" + TRIANGLES.replace(" e ", " v ");
        List<String> rows = new ArrayList<>();
        try (Result result = database.start(query)) {
            while (result.next()) {
                if (rows.size() % 100_000 == 0) {
                    takeNearlyAllMemory();
                }
                rows.add(result.getString(0));
            }
        }
        assertThat(rows).hasSizeGreaterThan(300_000);
        assertThat(Rows.difference(database.run(query), rows, false)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"1GB", "1KB"})
    @Tag("slow")
    void aRefusedReservationGivesTheRowsOrAnError(String buffer) {
        database.run(
                "CREATE VIEW v AS SELECT 'v' || range % 4 AS s, 'v' || range // 3 AS t, range AS w FROM range(12)");
        database.set("join_algorithm='multiway'", "threads=2", "batch_size=3", "join_buffer_size='" + buffer + "'");
        String query = "SELECT w.w, count(*)" + SQUARES.replace(" e ", " v ") + " WHERE x.s < z.s GROUP BY 1";
        List<String> expected = database.run(query);
        int event = 0;
        do {
            event += 1 + event / 16;
            database.reservations.tripAt(event);
            try {
                assertThat(database.run(query)).containsExactlyInAnyOrderElementsOf(expected);
            } catch (DatabaseException failure) {
                assertThat(failure).hasMessageStartingWith("Not enough memory for ");
            }
            database.assertNothingIsHeld("refusing reservation " + event);
        } while (database.reservations.hasTripped());
        database.reservations.disarm();
        assertThat(expected).isNotEmpty();
    }

    @Test
    void compareJoinsRunsBothKindsOfPlanAndAdviseFindsNothing() {
        createHub(300);
        assertThat(database.run("COMPARE JOINS SELECT /*+ SET_VAR(threads = 1) */ count(*)" + TRIANGLES))
                .anyMatch(row -> row.startsWith("multiway | none | true"))
                .anyMatch(row -> row.startsWith("hash | none | false"));
        assertThat(database.run("ADVISE SELECT count(*)" + TRIANGLES)).isEmpty();
    }

    /** Vertex 0 has an edge to and from each other, and one more edge makes a triangle. */
    private void createHub(int spokes) {
        database.run(("CREATE TABLE e AS SELECT 0 AS s, range AS t FROM range(1, # + 1)"
                        + " UNION ALL SELECT range, 0 FROM range(1, # + 1) UNION ALL SELECT 1, 2")
                .replace("#", String.valueOf(spokes)));
    }

    private AnalyzedOperator multiwayJoin(String query) {
        List<AnalyzedOperator> joins = database.analyze(query).stream()
                .filter(operator -> operator.name().contains("JOIN"))
                .toList();
        assertThat(joins).extracting(AnalyzedOperator::name).containsExactly("MULTIWAY JOIN");
        return joins.get(0);
    }

    /** Reserves as another statement would, which fails unless the open result gives up all but some small buffers. */
    private void takeNearlyAllMemory() {
        try (Session other = database.database().openSession();
                Execution statement = new Execution(other, SqlStatement.parse("SELECT 1"), other.settings())) {
            statement.memory().reserve("a test").grow(other.engine().memory().limit() - (256 << 10));
        }
    }
}
