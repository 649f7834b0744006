package dev.tenon.differential;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import dev.tenon.differential.QueryGenerator.Query;
import dev.tenon.testing.Sweep;
import dev.tenon.testing.Variant;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs {@link HardJoinQueries} under random settings and again with every optional rule off, and holds both answers to DuckDB's. It takes
 * the options of {@link JoinDifferentialTest}, and {@code -Dqueries} for the number of queries for each seed.
 */
class HardJoinDifferentialTest {
    private static final int DEFAULT_SEEDS = Sweep.size(3, 15);
    private static final int QUERIES_PER_SEED = Integer.getInteger("queries", 30);

    @TempDir
    Path folder;

    @TestFactory
    Stream<DynamicTest> answersAreDuckDbs() {
        return Seeds.fromProperties(DEFAULT_SEEDS).stream()
                .map(seed -> DynamicTest.dynamicTest("seed " + seed, () -> run(seed)));
    }

    private void run(long seed) throws SQLException {
        Dice dice = new Dice(seed);
        // Only on the larger tables do joins multiply rows enough for the cost model to choose most of the rules.
        boolean tiny = seed % 3 == 0;
        List<String> failures = new ArrayList<>();
        List<String> refusals = new ArrayList<>();
        try (Referee referee = new Referee(settings(dice, seed, tiny))) {
            HardJoinTables tables = new HardJoinTables(dice, tiny ? 10 : 100);
            for (int table = 0; table < HardJoinQueries.TABLES; table++) {
                referee.createTable(
                        "t" + table,
                        tables.next(),
                        dice.percent(75) ? Input.TABLE : Input.PARQUET,
                        folder.resolve(seed + "-" + table));
            }
            HardJoinQueries queries = new HardJoinQueries(dice, tiny ? 5 : 4);
            for (int i = 0; i < QUERIES_PER_SEED; i++) {
                Query query = queries.next();
                try {
                    referee.judgeWithAndWithoutRules(query.sql(), query.ordered())
                            .ifPresent(failures::add);
                } catch (SQLException e) {
                    refusals.add(e.getMessage());
                }
            }
        }
        failures.stream()
                .min(Comparator.comparingInt(String::length))
                .ifPresent(shortest -> fail("seed " + seed + ", " + failures.size() + " failed: " + shortest));
        assertThat(refusals).as("seed %d: queries that DuckDB refused", seed).hasSizeLessThan(QUERIES_PER_SEED / 5);
    }

    private static Variant settings(Dice dice, long seed, boolean tiny) {
        Variant settings = new Variant(List.of(
                "threads=" + dice.oneOf("1|2|4"),
                "batch_size=" + dice.oneOf(tiny ? "1|3|2048" : "3|17|2048|2048"),
                "join_algorithm="
                        + dice.oneOf(
                                "'auto'|'auto'|'auto'|'auto'|'multiway'|'multiway'|'hash'|'grace_hash'|'sort_merge'"),
                "estimate_error_seed=" + (dice.percent(40) ? Long.toString(1 + seed) : "'unset'"),
                "replanning_batches=1",
                "join_buffer_size=" + dice.oneOf("'1KB'|'1GB'|'1GB'|'1GB'"),
                "predicate_transfer=" + dice.oneOf("'auto'|'auto'|'always'")));
        String cluster = System.getProperty("cluster");
        return RandomRules.disable(
                cluster == null ? settings : JoinDifferentialTest.onCluster(settings, cluster, seed), seed);
    }
}
