package dev.tenon.differential;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.differential.QueryGenerator.Query;
import dev.tenon.testing.Sweep;
import dev.tenon.testing.Variant;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs {@link NestedQueries} under random settings, over tables and over Parquet and JSON files, and holds the answers to
 * DuckDB's. It takes the options of {@link HardJoinDifferentialTest}.
 */
class NestedDifferentialTest {
    private static final int DEFAULT_SEEDS = Sweep.size(2, 32);
    private static final int QUERIES_PER_SEED = Integer.getInteger("queries", 25);
    private static final List<Input> INPUTS = List.of(Input.TABLE, Input.PARQUET, Input.JSON);

    @TempDir
    Path folder;

    @TestFactory
    Stream<DynamicTest> answersAreDuckDbs() {
        return Seeds.fromProperties(DEFAULT_SEEDS).stream()
                .map(seed -> DynamicTest.dynamicTest("seed " + seed, () -> run(seed)));
    }

    private void run(long seed) throws SQLException {
        Dice dice = new Dice(seed);
        List<String> failures = new ArrayList<>();
        List<String> refusals = new ArrayList<>();
        try (Referee referee = new Referee(settings(seed))) {
            NestedTables tables = new NestedTables(dice, seed % 4 == 3 ? 60 : 14);
            for (int table = 0; table < NestedQueries.TABLES; table++) {
                referee.execute("CREATE TABLE rows" + table + " (" + NestedTables.COLUMNS + ")");
                referee.execute(tables.insertInto("rows" + table));
                referee.createTable(
                        "t" + table, "FROM rows" + table, INPUTS.get(table), folder.resolve(seed + "-" + table));
            }
            NestedQueries queries = new NestedQueries(dice);
            for (int i = 0; i < QUERIES_PER_SEED; i++) {
                Query query = queries.next();
                try {
                    referee.judge(query.sql(), query.sql(), query.ordered()).ifPresent(failures::add);
                } catch (SQLException e) {
                    refusals.add(e.getMessage());
                }
            }
        }
        assertThat(failures).as("seed %d", seed).isEmpty();
        assertThat(refusals).as("seed %d: queries that DuckDB refused", seed).hasSizeLessThan(QUERIES_PER_SEED / 5);
    }

    /** Every third seed has the defaults. The others go through all variants, from one that spills its hash joins. */
    private static Variant settings(long seed) {
        Variant settings =
                seed % 3 == 0 ? Variant.DEFAULT : Variant.ALL.get(Math.floorMod(seed + 3, Variant.ALL.size()));
        String cluster = System.getProperty("cluster");
        return RandomRules.disable(
                cluster == null ? settings : JoinDifferentialTest.onCluster(settings, cluster, seed), seed);
    }
}
