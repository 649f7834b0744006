package dev.tenon.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.testing.AnalyzedOperator;
import dev.tenon.testing.Rows;
import dev.tenon.testing.Sweep;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The queries of {@code inequality_joins.txt} give the rows of the unoptimized plan, and do not make every pair. */
class InequalityJoinTest {
    private static final String NUMERIC = "numeric: ";
    private static final String PAIRS = "pairs: ";

    /** The values of {@code t} and {@code u}, from a small integer. Arithmetic is exact on the first two. */
    private static final List<String> TYPES = List.of(
            "CAST(# AS INTEGER)",
            "CAST(# / 4 AS DECIMAL(30, 2))",
            "CASE # WHEN 1 THEN 'NaN'::DOUBLE WHEN 2 THEN '-Infinity'::DOUBLE ELSE # / 8 END",
            "DATE '2024-01-01' + #",
            "'value ' || #");

    private static final List<List<String>> SETTINGS = List.of(
            List.of("threads=2"),
            List.of("threads=3", "batch_size=3"),
            List.of("threads=2", "batch_size=5", "join_buffer_size='1KB'"),
            List.of("threads=1", "cluster='simulated:3:0'"));

    private final WatchedDatabase database = new WatchedDatabase();

    @AfterEach
    void close() {
        try (database) {
            database.run("DROP TABLE x");
            database.run("DROP TABLE y");
            database.assertNothingIsHeld("the test");
        }
    }

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("seeds", Sweep.size(2, 10)));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void rowsAreThoseOfEveryPair(int seed) throws IOException {
        Random random = new Random(seed);
        int type = seed % TYPES.size();
        int values = 4 << random.nextInt(5);
        createRandom("x", 30 + random.nextInt(30), values, TYPES.get(type), random);
        createRandom("y", 50 + random.nextInt(40), values, TYPES.get(type), random);
        List<String> queries = Sweep.sample(
                queries().stream()
                        .filter(line -> type < 2 || !line.startsWith(NUMERIC))
                        .toList(),
                2,
                seed);
        database.set("enable_optimizer=false", "join_algorithm='block_nested_loop'");
        List<List<String>> expected =
                queries.stream().map(line -> database.run(sql(line))).toList();
        database.set("enable_optimizer=true", "join_algorithm='auto'");
        SETTINGS.get(seed % SETTINGS.size()).forEach(database::set);
        List<String> faults = new ArrayList<>();
        for (int index = 0; index < queries.size(); index++) {
            String query = sql(queries.get(index));
            Rows.difference(expected.get(index), database.run(query), false)
                    .ifPresent(difference -> faults.add(query + ": " + difference));
        }
        assertThat(faults).isEmpty();
    }

    /** With two keys, every pair would be over 500 comparisons for each row. */
    @Test
    void workGrowsWithTheRows() throws IOException {
        int rows = 3000;
        for (String table : List.of("x", "y")) {
            database.run("""
                    CREATE TABLE %s AS SELECT range AS id, range %% 2 AS k, range * 7 %% 3001 AS t, range * 1009 %% 3001 AS u,
                        range %% 7 - 3 AS v, range / 4 AS f, 'text ' || range %% 11 AS s FROM range(%d)""".formatted(table, rows));
        }
        List<String> quadratic = new ArrayList<>();
        for (String line : Sweep.sample(queries(), 3, 0)) {
            long comparisons = line.startsWith(PAIRS)
                    ? 0
                    : database.analyze(sql(line)).stream()
                            .filter(AnalyzedOperator::isJoin)
                            .mapToLong(join -> join.get("key_comparisons"))
                            .sum();
            if (comparisons > 50L * rows) {
                quadratic.add(comparisons + " for " + line);
            }
        }
        assertThat(quadratic).isEmpty();
    }

    private void createRandom(String table, int rows, int values, String type, Random random) {
        int nullOdds = random.nextBoolean() ? 8 : Integer.MAX_VALUE;
        Supplier<String> sometimesNull = () -> random.nextInt(nullOdds) == 0 ? "NULL + " : "";
        String tuples = IntStream.range(0, rows)
                .mapToObj(id -> IntStream.of(2, values, values, 7, 40, 3)
                        .mapToObj(limit -> sometimesNull.get() + random.nextInt(limit))
                        .collect(Collectors.joining(", ", "(" + id + ", ", ")")))
                .collect(Collectors.joining(", "));
        database.run("""
                CREATE TABLE %s AS SELECT id, k, %s AS t, %s AS u, v - 2 AS v, f / 4 AS f, chr(97 + s) AS s
                FROM (VALUES %s) r (id, k, t, u, v, f, s)""".formatted(table, type.replace("#", "t"), type.replace("#", "u"), tuples));
    }

    private static List<String> queries() throws IOException {
        return Files.readAllLines(Path.of("src", "test", "resources", "inequality_joins.txt")).stream()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .toList();
    }

    private static String sql(String line) {
        return line.replace(NUMERIC, "").replace(PAIRS, "");
    }
}
