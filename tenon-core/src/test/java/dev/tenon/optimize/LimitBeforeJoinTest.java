package dev.tenon.optimize;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.session.Database;
import dev.tenon.session.Session;
import dev.tenon.testing.AnalyzedOperator;
import dev.tenon.testing.Sql;
import dev.tenon.testing.Sweep;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A limit that is cut before its joins, or fetches its columns late, gives the same rows for less work. */
class LimitBeforeJoinTest {
    private static final int SALES = 24_000;
    private static final List<String> FROM = List.of(
            "$s s LEFT JOIN $a a ON a.id = s.account",
            "$a a RIGHT JOIN $s s ON a.id = s.account AND a.region < 9",
            "$s s JOIN $a a ON a.id = s.account",
            "$s s, $a a WHERE a.id = s.account AND a.region = 3",
            "$s s JOIN $a a ON a.id = s.account AND a.id + s.id < 6000",
            "$s s JOIN $a a ON a.id // 2 = s.account",
            "$s s LEFT JOIN $a a ON a.id // 2 = s.account LEFT JOIN $a b ON b.id = a.region",
            "$s s LEFT JOIN $a a ON a.id = s.account JOIN $a b ON b.id = s.id",
            "$s s FULL JOIN $a a ON a.id = s.account",
            "$s s JOIN $a a ON a.id = s.account WHERE s.id NOT IN (SELECT id * 2 FROM $a)",
            "$s s ASOF LEFT JOIN $a a ON a.region = s.id % 25 AND a.id <= s.account",
            "$s s LEFT JOIN LATERAL (SELECT * FROM $a WHERE id = s.account) a ON true",
            "(FROM $s WHERE id % 2 = 0 UNION ALL FROM $s WHERE id % 3 = 0) s JOIN $a a ON a.id = s.account");
    private static final List<String> KEYS = List.of(
            "s.id", "s.amount", "s.weight", "s.note", "s.day", "s.account", "s.id % 3", "s.id - s.account", "a.email");
    private static final List<String> SETTINGS = List.of(
            "threads = 1",
            "threads = 4",
            "batch_size = 97",
            "memory_limit = '16MB'",
            "cluster = 'simulated:3:0'",
            "disabled_rules = 'push_limit_through_projections, prune_columns'");

    @TempDir
    static Path folder;

    private static Database database;
    private Session session;

    @BeforeAll
    static void createTables() {
        database = Database.open(folder.resolve("database"));
        Sql.run(database.openSession(), """
                CREATE TABLE stored_s AS
                SELECT range AS id, NULLIF(range * 7919 %% 13000, 5) AS account,
                       CAST(NULLIF(range * 31 %% 5003, 7) AS DECIMAL(9, 2)) AS amount,
                       CASE range %% 1000 WHEN 1 THEN 'NaN' WHEN 2 THEN '-0.0' WHEN 3 THEN '0' WHEN 4 THEN '-inf'
                                         ELSE CAST(range * 17 %% 9001 AS VARCHAR) END::DOUBLE AS weight,
                       'a note with a long common prefix, number ' || (range * 13 %% 20011) AS note,
                       DATE '2024-01-01' + range // 4000 AS day
                FROM range(%d);
                CREATE TABLE stored_a AS
                SELECT range AS id, range * 11 %% 25 AS region, 'somebody-' || (range * 37 %% 12007) || '@mail.somewhere.example' AS email
                FROM range(12000);
                COPY stored_s TO '%2$s/s' (FORMAT parquet, PARTITION_BY (day));
                COPY stored_a TO '%2$s/a.parquet';
                CREATE VIEW file_s AS FROM '%2$s/s/*/*.parquet';
                CREATE VIEW file_a AS FROM '%2$s/a.parquet'
                """.formatted(SALES, folder));
    }

    @AfterAll
    static void close() {
        database.close();
    }

    @BeforeEach
    void openSession() {
        session = database.openSession();
    }

    @Test
    void aPageOfRowsIsThatPartOfTheWholeSort() {
        for (int seed = 0; seed < Integer.getInteger("seeds", Sweep.size(3, 65)); seed++) {
            Random random = new Random(seed * 7919L);
            List<String> keys = new ArrayList<>();
            for (int count = 1 + random.nextInt(2); count > 0; count--) {
                keys.add(pick(KEYS, random) + pick(List.of("", " DESC", " NULLS FIRST", " DESC NULLS FIRST"), random));
            }
            // Without these, rows that differ could tie.
            keys.addAll(random.nextBoolean() ? List.of("s.id", "a.id") : List.of("a.id", "s.id"));
            String kind = pick(List.of("stored", "file"), random);
            String query =
                    ("SELECT s.id, s.note, upper(a.email), a.email, (SELECT max(id) FROM $a WHERE region = s.id) FROM "
                                    + FROM.get(seed % FROM.size()) + " ORDER BY " + String.join(", ", keys))
                            .replace("$", kind + "_");
            int count = pick(List.of(1, 7, 300), random);
            int offset = pick(List.of(0, 0, 3, 2500), random);
            List<String> all = Sql.run(session, query);
            String limited = "SET %s; %s LIMIT %d OFFSET %d".formatted(pick(SETTINGS, random), query, count, offset);
            try (Session other = database.openSession()) {
                assertThat(Sql.run(other, limited))
                        .as(limited)
                        .isEqualTo(all.stream().skip(offset).limit(count).toList());
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT s.id, a.email FROM file_s s LEFT JOIN file_a a ON a.id = s.account ORDER BY s.id DESC",
                "SELECT s.id, a.email FROM file_s s JOIN file_a a ON a.id = s.account ORDER BY s.id - s.account DESC, s.id",
                "SELECT s.id, a.email FROM stored_s s JOIN stored_a a ON a.id = s.account ORDER BY s.amount, a.email, s.id",
                "SELECT id, (SELECT email FROM stored_a a WHERE a.id = account) FROM stored_s ORDER BY note, id",
                "SELECT id FROM stored_s WHERE EXISTS (FROM stored_a a WHERE a.id = account) ORDER BY id DESC",
                "SELECT email, n FROM (SELECT account, sum(id) AS n FROM stored_s GROUP BY account) JOIN stored_a ON id = account ORDER BY n DESC, account",
                "SELECT a.id, count(s.id) FROM stored_a a LEFT JOIN stored_s s ON a.id = s.account GROUP BY a.id ORDER BY a.id"
            })
    void joinsMakeFewRows(String query) {
        assertThat(total(query + " LIMIT 10", AnalyzedOperator::isJoin, "rows")).isBetween(10L, 100L);
        List<String> rows = Sql.run(session, query + " LIMIT 10");
        session.set("disabled_rules", "push_limit_through_joins, speculative_limit, late_materialization");
        assertThat(rows).hasSize(10).isEqualTo(Sql.run(session, query + " LIMIT 10"));
    }

    @Test
    void aPlainLimitBuildsNoWholeTable() {
        String query = "SELECT s.account, a.id FROM stored_s s JOIN stored_a a ON a.id = s.account LIMIT 10";
        assertThat(total(query, AnalyzedOperator::isJoin, "rows_read")).isLessThan(SALES / 10);
        assertThat(Sql.run(session, query)).hasSize(10).allMatch(row -> row.matches("(\\d+) \\| \\1"));
    }

    /** The estimate cannot see that the condition rejects just the best rows. */
    @Test
    void anAttemptWithTooFewRowsRestarts() {
        String query =
                "SELECT s.id FROM stored_s s JOIN memory_a a ON a.region = s.id %% 25 AND greatest(s.id + a.region - a.region + 1, %1$d) <> %1$d ORDER BY s.id LIMIT 3";
        // Each sale has two partners.
        Sql.run(session, "CREATE TEMP TABLE memory_a AS FROM stored_a WHERE id < 50");
        List<Integer> firsts = List.of(0, 200, 20_000, SALES - 1);
        assertThat(firsts.stream().map(first -> total(query.formatted(first), operator -> true, "restarts")))
                .containsExactly(0L, 1L, 2L, 2L);
        assertThat(firsts.stream().map(first -> String.join(" ", Sql.run(session, query.formatted(first)))))
                .containsExactly("0 0 1", "200 200 201", "20000 20000 20001", "23999 23999");
    }

    @Test
    void aSortKeyIsNotComputedForRowsThatAJoinDrops() {
        String query = "SELECT s.id FROM stored_s s JOIN stored_a a ON a.id + 1 = s.id ORDER BY %s LIMIT 2";
        assertThat(Sql.run(session, query.formatted("24000 // s.id DESC"))).containsExactly("1", "2");
        assertThat(Sql.run(session, query.formatted("s.id * 700000000000000"))).containsExactly("1", "2");
        assertThatThrownBy(() -> Sql.run(session, query.formatted("s.id * 800000000000000 DESC")))
                .hasMessageContaining("verflow");
    }

    @ParameterizedTest
    @ValueSource(strings = {"stored_s", "file_s"})
    void wideColumnsAreReadForTheLastRowsOnly(String table) {
        String query = "SELECT note FROM " + table + " ORDER BY id * 2 DESC LIMIT 2";
        List<AnalyzedOperator> scans = operators(query).stream()
                .filter(operator -> operator.name().equals("SCAN"))
                .toList();
        assertThat(scans).hasSize(2);
        assertThat(scans.get(0).get("rows")).isEqualTo(2);
        assertThat(Sql.run(session, query))
                .containsExactly(
                        "a note with a long common prefix, number 11822",
                        "a note with a long common prefix, number 11809");
    }

    @Test
    void aSelectiveJoinFetchesItsWideColumnsLast() {
        String query = "SELECT a.email FROM stored_s s JOIN file_a a ON a.id = s.id AND least(s.id, a.region) = a.id";
        assertThat(operators(query)).filteredOn(AnalyzedOperator::isJoin).hasSize(2);
        assertThat(Sql.run(session, query))
                .contains("somebody-37@mail.somewhere.example")
                .containsExactlyInAnyOrderElementsOf(Sql.run(session, "SELECT email FROM file_a WHERE id <= region"));
    }

    private long total(String query, Predicate<AnalyzedOperator> counted, String counter) {
        return operators(query).stream()
                .filter(counted)
                .mapToLong(operator -> operator.counters().getOrDefault(counter, 0L))
                .sum();
    }

    private List<AnalyzedOperator> operators(String query) {
        return AnalyzedOperator.parse(String.join("\n", Sql.run(session, "EXPLAIN ANALYZE FORMAT=JSON " + query)));
    }

    private static <T> T pick(List<T> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }
}
