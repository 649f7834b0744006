package dev.tenon.differential;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.fail;

import dev.tenon.testing.Sweep;
import dev.tenon.testing.Variant;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs random join queries beside DuckDB. A seed fixes the settings, the disabled rules, the tables and the queries; a failure prints it
 * with a script for the shortest query that failed. {@code -Dseed=N} repeats one, {@code -Dseeds=N} runs more, and
 * {@code -Dcluster=simulated:3:0} runs them on that cluster.
 */
public class JoinDifferentialTest {
    private static final int DEFAULT_SEEDS = Sweep.size(3, 15);
    private static final int TABLES = 3;
    private static final int QUERIES_PER_SEED = 20;

    @TempDir
    Path folder;

    private int fileCount;

    @TestFactory
    Stream<DynamicTest> answersAreDuckDbs() {
        return Seeds.fromProperties(DEFAULT_SEEDS).stream()
                .map(seed -> DynamicTest.dynamicTest("seed " + seed, () -> run(seed, false)));
    }

    /** The same queries over stored tables that have been written and changed, with index joins and colocated ones. */
    @TestFactory
    Stream<DynamicTest> answersOverRandomLayoutsAreDuckDbs() {
        return Seeds.fromProperties(DEFAULT_SEEDS).stream()
                .map(seed -> DynamicTest.dynamicTest("seed " + seed, () -> run(seed, true)));
    }

    protected Optional<String> cluster() {
        return Optional.ofNullable(System.getProperty("cluster"));
    }

    /** Each size of table comes to each distribution in turn. A seed keeps the tables and queries that it has on one machine. */
    static Variant onCluster(Variant settings, String url, long seed) {
        Dice dice = new Dice(~seed);
        List<String> distributions = List.of("shuffle", "bucket_shuffle", "auto", "broadcast", "colocate");
        return settings.with(
                "cluster='" + url + "'",
                "join_distribution='" + distributions.get((int) ((seed + seed / 5) % 5)) + "'",
                "cluster_tasks=" + dice.oneOf("'unset'|2|3|3"),
                "skew_handling=" + dice.percent(80));
    }

    private void run(long seed, boolean stored) throws SQLException {
        Dice dice = new Dice(seed);
        Size size = Size.of(seed);
        List<String> failures = new ArrayList<>();
        List<String> refusals = new ArrayList<>();
        Variant settings = RandomRules.disable(
                stored ? size.settingsOverLayouts(dice) : size.settings(dice), seed, size.neededRules());
        try (Referee referee =
                new Referee(cluster().map(url -> onCluster(settings, url, seed)).orElse(settings))) {
            QueryGenerator generator = new QueryGenerator(
                    dice, size, stored ? createStoredTables(referee, size, dice) : createTables(referee, size, dice));
            for (int i = 0; i < QUERIES_PER_SEED; i++) {
                QueryGenerator.Query query = generator.next();
                try {
                    referee.judge(query.sql(), query.sql(), query.ordered()).ifPresent(failures::add);
                } catch (SQLException e) {
                    refusals.add(e.getMessage());
                }
            }
        }
        failures.stream()
                .min(Comparator.comparingInt(String::length))
                .ifPresent(shortest -> fail("seed " + seed + ", " + failures.size() + " failed: " + shortest));
        assertThat(refusals).as("seed %d: queries that DuckDB refused", seed).hasSizeLessThan(QUERIES_PER_SEED / 3);
    }

    private List<RandomTable> createTables(Referee referee, Size size, Dice dice) throws SQLException {
        int stride = dice.percent(60) ? 1 : 1009;
        List<RandomTable> tables = new ArrayList<>();
        for (int i = 0; i < TABLES; i++) {
            RandomTable table = RandomTable.generate("t" + i, size, stride, dice);
            Input input = dice.percent(40) ? Input.TABLE : dice.pick(List.of(Input.values()));
            referee.createTable(table.name(), table.query(), input, folder.resolve("input" + fileCount++));
            tables.add(table);
        }
        return tables;
    }

    private static List<RandomTable> createStoredTables(Referee referee, Size size, Dice dice) throws SQLException {
        int stride = dice.percent(60) ? 1 : 1009;
        int groupBuckets = dice.between(1, 4);
        KeyType groupKey = dice.pick(List.of(KeyType.INTEGER, KeyType.BIGINT));
        List<RandomTable> tables = new ArrayList<>();
        for (int i = 0; i < TABLES; i++) {
            RandomTable table = RandomTable.generate(
                    "t" + i, size, stride, dice, key -> key == 0 ? groupKey : dice.pick(List.of(KeyType.values())));
            new RandomLayout(table, stride, dice).create(referee, groupBuckets);
            tables.add(table);
        }
        return tables;
    }
}
