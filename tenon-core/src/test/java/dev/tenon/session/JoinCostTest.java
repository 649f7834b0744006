package dev.tenon.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.error.ByteSize;
import dev.tenon.setting.JoinAlgorithmSetting;
import dev.tenon.testing.AnalyzedOperator;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the counters of each join algorithm to its textbook cost, for A outer and B inner rows. */
class JoinCostTest {
    private static final long A = 3_000;
    private static final long B = 2_000;
    private static final String EQUAL = "a JOIN b ON a.k = b.k";

    private final WatchedDatabase database = new WatchedDatabase();

    /** The keys of each side are unique and scattered, and every inner row has a partner. */
    @BeforeEach
    void createInputs() {
        database.set("threads=4", "disable_join_reorder=true", "runtime_filter_mode='off'");
        createInput("a", A);
        createInput("b", B);
    }

    @AfterEach
    void close() {
        try (database) {
            database.assertNothingIsHeld("the test");
        }
    }

    @Test
    void simpleNestedLoopScansTheInnerSideOncePerOuterRow() {
        database.set("join_algorithm='nested_loop'");
        AnalyzedOperator join = join(EQUAL);
        assertThat(join.name()).isEqualTo("NESTED LOOP JOIN INNER");
        assertThat(join.counters())
                .containsEntry("outer_scans", 1L)
                .containsEntry("inner_scans", A)
                .containsEntry("rows_read", A + A * B)
                .containsEntry("key_comparisons", A * B)
                .containsEntry("rows", B);
    }

    @ParameterizedTest
    @CsvSource({"1KB, 1", "1KB, 4", "7KB, 4", "1MB, 4"})
    void blockNestedLoopScansTheInnerSideOncePerBuffer(String buffer, int threads) {
        database.set("join_algorithm='block_nested_loop'", "join_buffer_size='" + buffer + "'", "threads=" + threads);
        AnalyzedOperator join = join(EQUAL);
        long bufferRows = join.get("buffer_rows");
        long scans = (A + bufferRows - 1) / bufferRows;
        long fitting = Math.min(A, ByteSize.parse(buffer).orElseThrow() / Long.BYTES);
        assertThat(bufferRows).isBetween(fitting / 2, fitting);
        assertThat(join.counters())
                .containsEntry("outer_scans", 1L)
                .containsEntry("inner_scans", scans)
                .containsEntry("rows_read", A + scans * B)
                .containsEntry("key_comparisons", A * B)
                .containsEntry("rows", B);
    }

    @Test
    void hashReadsEachSideOnce() {
        AnalyzedOperator join = join(EQUAL);
        assertThat(join.name()).isEqualTo("HASH JOIN INNER");
        assertThat(join.counters())
                .containsEntry("outer_scans", 1L)
                .containsEntry("inner_scans", 1L)
                .containsEntry("rows_read", A + B)
                .containsEntry("rows_spilled", 0L);
        assertThat(join.get("key_comparisons")).isBetween(B, A + B);
    }

    @Test
    void onDiskHashWritesEachSideOnce() {
        database.set("join_algorithm='grace_hash'");
        AnalyzedOperator join = join(EQUAL);
        assertThat(join.counters())
                .containsEntry("partition_levels", 1L)
                .containsEntry("rows_read", A + B)
                .containsEntry("rows_spilled", A + B)
                .containsEntry("rows", B);
        assertThat(join.get("spilled_bytes")).isPositive();
    }

    @ParameterizedTest
    @ValueSource(strings = {"hash", "grace_hash"})
    void onDiskHashPartitionsAgainAndWritesEachSideAtMostOncePerLevel(String algorithm) {
        database.set("join_algorithm='" + algorithm + "'", "join_buffer_size='1KB'");
        AnalyzedOperator join = join(EQUAL);
        assertThat(join.get("partition_levels")).isBetween(2L, 5L);
        assertThat(join.get("rows_spilled")).isBetween(A + B, join.get("partition_levels") * (A + B));
        assertThat(join.get("rows")).isEqualTo(B);
        assertThat(database.disk.mostOpenFiles()).isOne();
    }

    @Test
    void hybridHashSpillsOnlyWhatDoesNotFit() {
        long rows = 200_000;
        createInput("a", rows);
        createInput("b", rows);
        List<Long> spilled = new ArrayList<>();
        for (String limit : List.of("64MB", "3MB", "1MB")) {
            database.set("threads=1", "memory_limit='" + limit + "'");
            AnalyzedOperator join = join(EQUAL);
            assertThat(join.get("rows")).isEqualTo(rows);
            spilled.add(join.get("rows_spilled"));
        }
        assertThat(spilled.get(0)).isZero();
        assertThat(spilled.get(1)).isBetween(1L, rows);
        assertThat(spilled.get(2)).isStrictlyBetween(spilled.get(1), 2 * rows);
    }

    @Test
    void hashSurvivesOneKeyLargerThanMemory() {
        database.set("memory_limit='1MB'");
        database.run("CREATE VIEW hot AS SELECT range AS id, range // 1000000 AS k FROM range(400000)");
        String query = "SELECT count(*), sum(hot.id) FROM a JOIN hot ON a.k = hot.k";
        assertThat(database.run(query)).containsExactly("400000 | 79999800000");
        AnalyzedOperator join = onlyJoin(query);
        assertThat(join.get("peak_memory_bytes")).isLessThanOrEqualTo(1 << 20);
        assertThat(join.get("partition_levels")).isLessThanOrEqualTo(2);
        assertThat(join.get("rows_spilled")).isBetween(1L, 2 * (A + 400_000));
    }

    @Test
    void sortMergeSortsOnlyAnInputThatIsOutOfOrder() {
        database.set("join_algorithm='sort_merge'");
        assertThat(join("a JOIN b ON a.id = b.id").get("rows_sorted")).isZero();
        assertThat(join("a JOIN b ON a.k = b.id").get("rows_sorted")).isEqualTo(A);
        assertThat(join("a JOIN b ON a.id = b.k").get("rows_sorted")).isEqualTo(B);
        AnalyzedOperator join = join(EQUAL);
        assertThat(join.counters()).containsEntry("rows_sorted", A + B).containsEntry("rows_read", A + B);
        assertThat(join.get("key_comparisons")).isBetween(B, 2 * (A + B));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a.k BETWEEN b.k - 2 AND b.k + 2",
                "b.k BETWEEN a.k - 2 AND a.k + 2",
                "a.k < b.k + 3 AND b.k < a.k + 3",
                "a.k + 1900 < b.k",
                "a.k + 1500 < b.k AND a.id > b.id + 2000"
            })
    void rangeJoinLooksAtLittleMoreThanItsOutput(String condition) {
        AnalyzedOperator join = join("a JOIN b ON " + condition);
        assertThat(join.name()).isEqualTo("RANGE JOIN INNER");
        assertThat(join.get("rows")).isBetween(1L, A * B / 100);
        assertThat(join.get("key_comparisons")).isBetween(join.get("rows"), join.get("rows") + A + B);
    }

    @Test
    void asOfLooksAtOnePartnerPerRow() {
        AnalyzedOperator join = join("a ASOF JOIN b ON a.k >= b.k");
        assertThat(join.get("rows")).isEqualTo(A);
        assertThat(join.get("key_comparisons")).isBetween(A, A + B);
    }

    @Test
    void orOfEqualitiesIsHashed() {
        AnalyzedOperator join = join("a JOIN b ON a.k = b.k OR a.id = b.id");
        assertThat(join.name()).isEqualTo("HASH JOIN INNER");
        assertThat(join.get("rows_read")).isEqualTo(A + B);
        assertThat(join.get("key_comparisons")).isBetween(B, 2 * (A + B));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT id FROM a WHERE nullif(k, 5) NOT IN (SELECT nullif(k, -1) FROM b)",
                "SELECT id FROM a WHERE (nullif(k, 5), nullif(id, 6)) NOT IN (SELECT nullif(k, 7), nullif(id, 8) FROM b)",
                "SELECT (nullif(k, 5), nullif(id, 6)) IN (SELECT nullif(k, 7), nullif(id, 8) FROM b) FROM a",
                "SELECT (CASE WHEN id % 3 > 0 THEN k END, id) IN (SELECT k, CASE WHEN id % 2 > 0 THEN id END FROM b) FROM a WHERE id % 3 > 0 OR id < 0",
                "SELECT (CASE WHEN id % 3 > 0 THEN k END, id) IN (SELECT CASE WHEN id % 2 > 0 THEN k END, id FROM b) FROM a"
            })
    void nullAwareJoinsAreHashed(String query) {
        AnalyzedOperator join = onlyJoin(query);
        assertThat(join.name()).isEqualTo("HASH JOIN MARK");
        assertThat(join.get("key_comparisons")).isLessThanOrEqualTo(2 * (A + B));
    }

    @ParameterizedTest
    @EnumSource(JoinAlgorithmSetting.class)
    void everyJoinShowsEveryCounter(JoinAlgorithmSetting algorithm) {
        database.set("join_algorithm='" + algorithm + "'", "enable_optimizer=false");
        createInput("a", 30);
        createInput("b", 20);
        for (String from : List.of(
                EQUAL,
                "a FULL JOIN b ON a.k < b.k",
                "a ANTI JOIN b ON a.k = b.k OR a.id = b.id",
                "a ASOF JOIN b ON a.k >= b.k",
                "a CROSS JOIN b",
                "a JOIN (SELECT * FROM b WHERE k < 0) b ON a.k = b.k",
                "(SELECT * FROM a WHERE k < 0) a JOIN b ON a.k = b.k")) {
            assertThat(join(from).counters())
                    .as(from)
                    .containsKeys(
                            "outer_scans",
                            "inner_scans",
                            "rows_read",
                            "key_comparisons",
                            "rows_spilled",
                            "spilled_bytes",
                            "time_nanoseconds",
                            "peak_memory_bytes");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"b.k BETWEEN a.k AND a.k + 1", "a.k BETWEEN b.k AND b.k + 1", "a.k < b.k + 2 AND b.k < a.k + 1"})
    void rangeJoinThatDoesNotFitStillReadsEachSideOnce(String condition) {
        database.set("disabled_rules='sweep_aggregation'");
        long rows = 100_000;
        createInput("a", rows);
        createInput("b", rows);
        database.set("memory_limit='4MB'");

        AnalyzedOperator join = join("a JOIN b ON " + condition);

        assertThat(join.counters())
                .containsEntry("rows", 2 * rows - 1)
                .containsEntry("inner_scans", 1L)
                .containsEntry("rows_read", 2 * rows);
        assertThat(join.get("rows_sorted")).isEqualTo(2 * rows);
    }

    private void createInput(String name, long rows) {
        database.run("CREATE OR REPLACE VIEW " + name + " AS SELECT range AS id, range * 7919 % " + rows
                + " AS k FROM range(" + rows + ")");
    }

    private AnalyzedOperator join(String from) {
        return onlyJoin("SELECT count(*) FROM " + from);
    }

    private AnalyzedOperator onlyJoin(String query) {
        List<AnalyzedOperator> joins = database.analyze(query).stream()
                .filter(AnalyzedOperator::isJoin)
                .toList();
        assertThat(joins).hasSize(1);
        return joins.get(0);
    }
}
