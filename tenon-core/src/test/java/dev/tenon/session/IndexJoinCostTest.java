package dev.tenon.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.testing.AnalyzedOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the counters of index joins, pruning and colocated joins to what their design promises. */
class IndexJoinCostTest {
    private static final WatchedDatabase DATABASE = new WatchedDatabase();

    /** 1,000 rows with 500 distinct keys, of which every other is in the table. */
    private static final String OUTER =
            "(SELECT range % 500 * 797 AS k, range % 500 * 797 // 100000 AS quarter FROM range(1000)) o";

    @BeforeAll
    static void createTables() {
        DATABASE.run("CREATE TABLE sale (id BIGINT PRIMARY KEY, code BIGINT, amount BIGINT, INDEX by_code (code))"
                + " AS SELECT range * 2, range * 7919 % 400000 * 2, range FROM range(400000)");
        DATABASE.run("""
                CREATE TABLE cut (id BIGINT, quarter BIGINT, amount BIGINT, INDEX by_id (id))
                PARTITION BY LIST(quarter) (PARTITION q0 VALUES IN (0), PARTITION q1 VALUES IN (1, 3), PARTITION q2 VALUES IN (2), PARTITION q4 VALUES IN (4))
                DISTRIBUTED BY HASH(id) BUCKETS 16 PROPERTIES ('colocate_with' = 'g')
                AS SELECT range, range // 100000, range FROM range(500000)""");
        DATABASE.run(
                "CREATE TABLE beside DISTRIBUTED BY HASH(id) BUCKETS 16 PROPERTIES ('colocate_with' = 'g') AS SELECT id, amount FROM cut");
        DATABASE.run("CREATE TABLE whole DUPLICATE KEY(amount) AS SELECT id, amount FROM cut");
    }

    @AfterAll
    static void close() {
        DATABASE.close();
    }

    @BeforeEach
    void forceIndexJoins() {
        DATABASE.set("join_algorithm='index_nested_loop'", "rescan_batch_size=8192", "threads=2");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT sum(amount) FROM %s JOIN sale s ON s.code = o.k",
                "SELECT sum(amount) FROM %s LEFT JOIN sale s ON s.code = o.k",
                "SELECT count(*) FROM %s WHERE EXISTS (SELECT 1 FROM sale s WHERE s.code = o.k)",
                "SELECT count(*) FROM %s WHERE NOT EXISTS (SELECT 1 FROM sale s WHERE s.code = o.k)",
                "SELECT count(*) FROM %s LEFT JOIN sale s ON s.code = o.k WHERE s.id IS NULL",
                "SELECT o.k IN (SELECT code FROM sale) FROM %s"
            })
    void everyKindIsBatchedAndDeduplicated(String template) {
        String sql = template.formatted(OUTER);
        assertThat(join(sql).name()).startsWith("INDEX NESTED LOOP JOIN");
        assertThat(join(sql).counters()).containsEntry("rescans", 1L).containsEntry("index_probes", 500L);
        DATABASE.set("rescan_batch_size=300");
        assertThat(join(sql).counters()).containsEntry("rescans", 4L).containsEntry("index_probes", 1000L);
        DATABASE.set("rescan_batch_size=1");
        assertThat(join(sql).counters()).containsEntry("rescans", 1000L).containsEntry("index_probes", 1000L);
    }

    @Test
    void theTableIsFetchedOnlyForWhatTheIndexLacks() {
        DATABASE.set("threads=1");
        AnalyzedOperator covered = join("SELECT sum(s.code) FROM " + OUTER + " JOIN sale s ON s.code = o.k");
        AnalyzedOperator fetching =
                join("SELECT sum(s.id), sum(amount) FROM " + OUTER + " JOIN sale s ON s.code = o.k");
        assertThat(covered.get("table_fetches")).isZero();
        assertThat(fetching.get("table_fetches")).isEqualTo(250);
        // The table has 196 pages of each column, and in file order none is read twice.
        assertThat(fetching.get("pages_read") - covered.get("pages_read")).isBetween(2L, 2 * 196L);
        assertThat(join("SELECT sum(amount) FROM " + OUTER + " JOIN sale s ON s.id = o.k")
                        .get("table_fetches"))
                .isZero();
    }

    @Test
    void oneRowCostsOnePageOfEachColumn() {
        assertThat(scan("SELECT amount FROM sale WHERE code = 123456").counters())
                .containsEntry("table_fetches", 1L)
                .containsEntry("pages_read", 3L);
        assertThat(scan("SELECT code, amount FROM sale WHERE id = 123456").get("pages_read"))
                .isEqualTo(3);
    }

    @Test
    void aKeyGoesOnlyToItsPartitionAndBucket() {
        AnalyzedOperator routed =
                join("SELECT sum(amount) FROM " + OUTER + " JOIN cut c ON c.id = o.k AND c.quarter = o.quarter");
        assertThat(routed.counters()).containsEntry("index_probes", 500L).containsEntry("partitions_skipped", 1L);
    }

    @Test
    void costChoosesTheIndexForFewRowsOnly() {
        DATABASE.set("join_algorithm='auto'");
        String sql = "SELECT sum(amount) FROM (SELECT range * 4 AS k FROM range(%d)) o JOIN sale s ON s.code = o.k";
        assertThat(join(sql.formatted(10)).name()).isEqualTo("INDEX NESTED LOOP JOIN INNER");
        assertThat(join(sql.formatted(100_000)).name()).isEqualTo("HASH JOIN INNER");
        assertThat(join("SELECT sum(amount) FROM range(3) o JOIN sale s ON s.code BETWEEN range - 2 AND range + 2")
                        .name())
                .startsWith("INDEX");
    }

    /** Nothing tells the optimizer that these conditions keep every row. Half of the outer keys are in the table. */
    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "count(*), count(s.id) FROM %s JOIN sale s ON s.code = o.k; 20000 | 20000",
                "count(*), count(s.id) FROM %s LEFT JOIN sale s ON s.code = o.k; 40000 | 20000",
                "count(*), min(k) FROM %s WHERE NOT EXISTS (FROM sale s WHERE s.code = o.k); 20000 | 1",
                "count(*), count_if(k IN (SELECT code FROM sale)) FROM %s; 40000 | 20000",
                "count(*), count(s.id) FROM %s LEFT JOIN sale s ON s.code BETWEEN o.k AND o.k + 0; 40000 | 20000"
            })
    void farMoreOuterRowsThanExpectedMakeOneHashJoin(String template, String answer) {
        DATABASE.set("join_algorithm='auto'", "replanning=false");
        String hidden = IntStream.range(0, 8)
                .mapToObj(term -> "random() < " + (term + 2))
                .collect(Collectors.joining(" AND "));
        String sql = "SELECT " + template.formatted("(SELECT range AS k FROM range(40000) WHERE " + hidden + ") o");

        assertThat(DATABASE.run(sql)).containsExactly(answer);
        assertThat(join(sql).counters()).containsEntry("inner_scans", 1L).doesNotContainKey("rescans");
        assertThat(String.join(" ", DATABASE.run("EXPLAIN ANALYZE " + sql))).contains("join for 40,000 outer rows");

        DATABASE.set("replanning=true");

        assertThat(DATABASE.run(sql)).containsExactly(answer);
        assertThat(join(sql).name()).doesNotStartWith("INDEX");
    }

    @Test
    void constantsAndRuntimeFiltersPruneTablets() {
        DATABASE.set("join_algorithm='hash'");
        assertThat(scan("SELECT sum(amount) FROM cut WHERE quarter = 2").counters())
                .containsEntry("partitions_skipped", 3L)
                .containsEntry("rows_read", 100_000L);
        assertThat(scan("SELECT sum(amount) FROM beside WHERE id IN (5, NULL)").get("buckets_skipped"))
                .isGreaterThanOrEqualTo(14);
        assertThat(
                        scan("SELECT sum(amount) FROM cut c JOIN (VALUES (2, 250000), (2, 250000)) v(q, k) ON c.quarter = q AND c.id = k")
                                .counters())
                .containsEntry("partitions_skipped", 3L)
                .containsEntry("buckets_skipped", 15L);
    }

    @Test
    void aColocatedJoinHoldsOnlyTheBucketsInWork() {
        DATABASE.set("join_algorithm='hash'");
        AnalyzedOperator colocated = join("SELECT sum(c.amount + b.amount) FROM cut c JOIN beside b ON c.id = b.id");
        AnalyzedOperator plain = join("SELECT sum(c.amount + b.amount) FROM cut c JOIN whole b ON c.id = b.id");
        assertThat(colocated.name()).isEqualTo("HASH JOIN INNER (COLOCATE)");
        assertThat(colocated.get("rows")).isEqualTo(plain.get("rows"));
        assertThat(colocated.get("peak_memory_bytes")).isLessThan(plain.get("peak_memory_bytes") / 3);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "cut c JOIN [colocate] beside b ON c.id = b.id | used: [colocate]",
                "cut c JOIN [colocate] beside b ON c.amount = b.id | do not pair the bucket columns",
                "cut c JOIN whole w ON c.id = w.id | not colocated: w has no hash buckets",
                "cut c JOIN [shuffle] beside b ON c.id = b.id | unused: [shuffle]: the query runs on one machine",
                "cut c JOIN [quick] beside b ON c.id = b.id | not understood: [quick]",
                "(SELECT id FROM cut LIMIT 9) c JOIN beside b ON c.id = b.id | have left their buckets",
                "(SELECT id, count(*) FROM cut GROUP BY id) c FULL JOIN beside b ON c.id = b.id | JOIN FULL (COLOCATE)",
                "cut WHERE quarter > 2 AND id = 7 | partitions: 2/4 (q1, q4) - buckets: 1/16"
            })
    void explainSaysWhatTheLayoutGave(String from, String words) {
        DATABASE.set("join_algorithm='hash'");
        assertThat(String.join(" ", DATABASE.run("EXPLAIN SELECT count(*) FROM " + from))
                        .replaceAll(" +", " "))
                .contains(words);
    }

    private static AnalyzedOperator join(String sql) {
        return DATABASE.analyze(sql).stream()
                .filter(AnalyzedOperator::isJoin)
                .findFirst()
                .orElseThrow();
    }

    private static AnalyzedOperator scan(String sql) {
        return DATABASE.analyze(sql).stream()
                .filter(operator -> operator.name().equals("SCAN"))
                .findFirst()
                .orElseThrow();
    }
}
