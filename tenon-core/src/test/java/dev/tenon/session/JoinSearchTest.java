package dev.tenon.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.testing.Sweep;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Seeded joins on ORs, bands and overlaps give the rows that a block nested loop gives, in memory and out of it. */
class JoinSearchTest {
    private static final int QUERIES_PER_SEED = 12;

    /** For each type, the values of a column as a function of a number from 0 to 40. */
    private static final List<String> VALUES = List.of(
            "@",
            "CAST(@ - 20 AS TINYINT)",
            "CASE @ WHEN 0 THEN -9223372036854775808 WHEN 40 THEN 9223372036854775807 ELSE @ END",
            "CASE @ WHEN 0 THEN '-inf'::DOUBLE WHEN 1 THEN 'nan'::DOUBLE WHEN 2 THEN -0.0::DOUBLE ELSE (@ - 20) / 4 END",
            "CAST(@ / 4 AS DECIMAL(12, 2))",
            "CASE WHEN @ = 39 THEN 100000000000000000000::HUGEINT ELSE CAST(@ AS HUGEINT) END",
            "DATE '2020-01-01' + CAST(@ AS INTEGER)",
            "'a long common start ' || @");

    /** The types of {@link #VALUES} before this one can have a number added. */
    private static final int TEXT = VALUES.size() - 1;

    private static final List<String> QUERIES = List.of(
            "SELECT x.id, y.id FROM x JOIN y ON %s",
            "SELECT x.id, y.id FROM x LEFT JOIN y ON %s",
            "SELECT x.id, y.id FROM x RIGHT JOIN y ON %s",
            "SELECT x.id, y.id FROM x FULL JOIN y ON %s",
            "SELECT id FROM x WHERE EXISTS (SELECT 1 FROM y WHERE %s)",
            "SELECT id FROM x WHERE NOT EXISTS (SELECT 1 FROM y WHERE %s)",
            "SELECT id FROM y WHERE EXISTS (SELECT 1 FROM x WHERE %s)",
            "SELECT id FROM y WHERE NOT EXISTS (SELECT 1 FROM x WHERE %s)",
            "SELECT id, EXISTS (SELECT 1 FROM y WHERE %s) FROM x",
            "SELECT id, x.j IN (SELECT y.j FROM y WHERE %s) FROM x",
            "SELECT id, (SELECT y.id FROM y WHERE (%s) AND x.id %% 7 = y.id %% 7 AND y.id < 7) FROM x");

    private static final List<String> SETTINGS = List.of(
            "threads=1",
            "threads=3 batch_size=5",
            "threads=2 disable_join_reorder=true",
            "threads=2 batch_size=16 join_buffer_size='1KB'",
            "threads=1 batch_size=16 join_buffer_size='4KB' enable_optimizer=false");

    static IntStream seeds() {
        int first = Integer.getInteger("seed", 0);
        return IntStream.range(first, first + Integer.getInteger("seeds", Sweep.size(3, 40)));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void givesTheRowsOfANestedLoop(int seed) {
        SplittableRandom random = new SplittableRandom(seed);
        int type = random.nextInt(VALUES.size());
        try (WatchedDatabase database = new WatchedDatabase()) {
            database.run(table("x", type, random));
            database.run(table("y", type, random));
            for (int count = 0; count < QUERIES_PER_SEED; count++) {
                String query = pick(QUERIES, random).formatted(new Conditions(random, type != TEXT).whole());
                String settings = pick(SETTINGS, random);
                List<String> expected;
                try {
                    expected = run(database, "join_algorithm='block_nested_loop'", query);
                } catch (DatabaseException overflow) {
                    assertThat(overflow).as(query).hasMessageContaining("Overflow");
                    continue;
                }
                try {
                    assertThat(run(database, settings, query))
                            .as("%s under %s", query, settings)
                            .isEqualTo(expected);
                } catch (DatabaseException failure) {
                    // A plain range join computes its bounds for all rows.
                    assertThat(failure).as(query).hasMessageContaining("Overflow");
                    assertThat(run(database, settings, "EXPLAIN " + query))
                            .as(query)
                            .anyMatch(line -> line.contains("computes"));
                }
            }
        }
    }

    private static List<String> run(WatchedDatabase database, String settings, String query) {
        String hints = List.of(settings.split(" ")).stream()
                .map(setting -> "SET_VAR(" + setting + ")")
                .collect(Collectors.joining(" "));
        return database.run(query.replaceFirst("SELECT", "SELECT /*+ " + hints + " */")).stream()
                .sorted()
                .toList();
    }

    private static String table(String name, int type, SplittableRandom random) {
        List<String> columns = new ArrayList<>(List.of(
                "range AS id",
                number(random.nextInt(1, 4), random) + " AS k",
                "'key ' || " + number(3, random) + " AS j"));
        for (String column : List.of("a", "b", "c")) {
            columns.add(VALUES.get(type).replace("@", number(random.nextBoolean() ? 41 : 6, random)) + " AS " + column);
        }
        int rows = pick(List.of(0, 1, 30, 150, 150, 300, 300, 300), random);
        return "CREATE VIEW %s AS SELECT %s FROM range(%d)".formatted(name, String.join(", ", columns), rows);
    }

    /** Scattered numbers below the limit, with some NULLs or none. */
    private static String number(int limit, SplittableRandom random) {
        String scattered = "((range + %d) * (range + %d) %% 1009 %% %d)"
                .formatted(random.nextInt(999), random.nextInt(999), limit);
        return random.nextBoolean()
                ? scattered
                : "(CASE WHEN range %% %d > 0 THEN %s END)".formatted(random.nextInt(2, 30), scattered);
    }

    private static <T> T pick(List<T> choices, SplittableRandom random) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** Draws join conditions. In a template, X and Y stand for an operand of each side, and ~ for an inequality. */
    private record Conditions(SplittableRandom random, boolean adds) {
        private static final List<String> KEYS =
                List.of("", "", "x.k = y.k AND ", "x.j = y.j AND ", "x.k IS NOT DISTINCT FROM y.k AND ");

        private static final List<String> TERMS = List.of(
                "X = Y",
                "X = Y",
                "x.k = y.k",
                "X IS NOT DISTINCT FROM Y",
                "X ~ Y",
                "X BETWEEN Y AND Y",
                "Y BETWEEN X AND X",
                "X < Y AND X > Y",
                "X <> Y",
                "X IS DISTINCT FROM Y",
                "X IS NULL",
                "Y IS NULL",
                "x.k = 0",
                "Y ~ Y",
                "(x.id + y.id) % 3 = 0",
                "X IN (Y, Y)",
                "X = coalesce(Y, X)",
                "X ~ coalesce(Y, X)",
                "coalesce(X = Y, TRUE)",
                "(X ~ Y) IS NOT TRUE",
                "CASE WHEN Y IS NULL THEN x.k = 1 WHEN X = Y THEN TRUE ELSE X ~ Y END",
                "greatest(X, Y) ~ least(X, Y)");

        String whole() {
            StringBuilder text = new StringBuilder(pick(KEYS, random));
            for (char symbol : combine(" AND ", 2).toCharArray()) {
                text.append(
                        switch (symbol) {
                            case '@' -> operand("x");
                            case '#' -> operand("y");
                            case '~' -> pick(List.of("<", "<=", ">", ">="), random);
                            default -> symbol;
                        });
            }
            return text.toString();
        }

        private String combine(String connective, int depth) {
            String inner = connective.equals(" OR ") ? " AND " : " OR ";
            return IntStream.range(0, random.nextInt(1, 4))
                    .mapToObj(unused -> depth > 0 && random.nextInt(3) < depth
                            ? combine(inner, depth - 1)
                            : pick(TERMS, random).replaceAll("\\bX\\b", "@").replaceAll("\\bY\\b", "#"))
                    .collect(Collectors.joining(")" + connective + "(", "((", "))"));
        }

        private String operand(String table) {
            String column = table + "." + pick(List.of("a", "b", "c"), random);
            return adds && random.nextInt(6) == 0 ? "(" + column + " + 1)" : column;
        }
    }
}
