package dev.tenon.optimize;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.tenon.optimize.tree.Rule;
import dev.tenon.session.Database;
import dev.tenon.session.FiredRules;
import dev.tenon.session.Session;
import dev.tenon.testing.Sql;
import dev.tenon.testing.Sweep;
import dev.tenon.testing.Variant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Seeded aggregates over joins of tables with few keys give the rows that they give without eager aggregation. */
class EagerAggregationTest {
    private static final int TABLES = 4;
    private static final int QUERIES_PER_SEED = 20;

    /** In these, each {@code #} becomes some table of the query. Doubles are quarters, so that their sums are exact. */
    private static final List<String> COUNTING = List.of(
            "count(*)",
            "count(#.v)",
            "sum(#.v)",
            "sum(#.d)",
            "sum(#.f)",
            "avg(#.v)",
            "avg(#.d)",
            "avg(#.f)",
            "sum(#.v * #.d)",
            "sum(#.v - #.d * 2)",
            "avg(#.v + #.v)",
            "count(#.v + #.d)",
            "sum(#.f * #.f)",
            "sum(coalesce(#.v, 5))",
            "count(*) FILTER (#.v IS NULL)",
            "sum(#.v) FILTER (#.v > 2 AND #.s = 'a')",
            "sum(CASE WHEN #.v > 3 THEN #.d ELSE 0 END)",
            "sum(CASE WHEN #.s = 'a' THEN #.f WHEN #.v < 4 THEN #.f END)",
            "count(CASE WHEN #.s = 'a' OR #.v = 1 THEN 1 END)",
            "sum(2)",
            "sum(12 // #.k) FILTER (#.v > 0)",
            "round(var_pop(#.v) + 0.00001234, 3)",
            "round(covar_samp(#.v, #.f) + 0.00001234, 3)",
            "round(var_samp(coalesce(#.f, 1)) FILTER (#.s <> 'b') + 0.00001234, 3)",
            "sum(DISTINCT #.v)");

    private static final List<String> IGNORING_DUPLICATES = List.of(
            "min(#.v)",
            "max(#.s)",
            "max(coalesce(#.d, 99))",
            "bool_and(#.v > 0)",
            "min(#.f) FILTER (#.s = 'b')",
            "max(CASE WHEN #.v = 2 THEN #.d END)",
            "max(#.v + #.v)",
            "count(DISTINCT #.v)",
            "count(DISTINCT #.s)");

    private static final List<String> KEYS = List.of("#.k", "#.s", "#.v % 2", "#.v IS NULL", "coalesce(#.j, #.j)");

    /** In these, {@code @} is the table that is being joined, and {@code #} an earlier one. */
    private static final List<String> CONDITIONS = List.of(
            "@.k = #.k",
            "@.k = #.j",
            "@.j = #.k",
            "@.s = #.s",
            "@.j IS NOT DISTINCT FROM #.j",
            "@.v % 2 = #.k % 2",
            "@.k = #.k AND @.id <> #.id",
            "@.j = #.j AND @.v <> #.v",
            "@.k = #.j AND @.v IS DISTINCT FROM #.v",
            "@.v <> #.v",
            "@.k = #.k AND @.j = #.j",
            "@.k = #.k AND (@.v > 2 OR #.s = 'a')",
            "@.k < #.k",
            "TRUE");

    private static final List<String> FILTERS = List.of(
            "#.v IS NULL OR #.s = 'a'",
            "EXISTS (SELECT 1 FROM t0 p JOIN t1 q ON p.k = q.j JOIN t2 r ON r.k = q.k WHERE p.v = #.v)",
            "NOT EXISTS (SELECT 1 FROM t1 p LEFT JOIN t2 q ON p.k = q.k JOIN t3 r ON r.j = p.j WHERE p.v = #.v)",
            "#.k = 1 OR #.v IN (SELECT p.v FROM t2 p JOIN t3 q ON p.k = q.k)",
            "#.v > (SELECT count(*) FROM t0 p JOIN t1 q ON p.k = q.k WHERE p.id = #.id)");

    private static final List<String> KINDS = List.of("", "", "", "", "LEFT", "LEFT", "RIGHT", "FULL");

    @Test
    void keepsTheRows() {
        int first = Integer.getInteger("seed", 0);
        int seeds = Integer.getInteger("seeds", Sweep.size(2, 20));
        int fired = 0;
        for (int seed = first; seed < first + seeds; seed++) {
            fired += check(new Random(seed), seed);
        }
        assertThat(fired).as("queries that the rule changed").isGreaterThan(seeds * QUERIES_PER_SEED / 3);
    }

    private static int check(Random random, int seed) {
        int fired = 0;
        try (Database database = Database.open()) {
            Session eager = database.openSession();
            Session plain = database.openSession();
            plain.set("disabled_rules", Rule.EAGER_AGGREGATION.sqlName());
            Variant.ALL.get(seed % 2).statements().forEach(statement -> Sql.run(eager, statement));
            StringJoiner script = new StringJoiner(";\n");
            for (int table = 0; table < TABLES; table++) {
                script.add(table(random, table));
            }
            Sql.run(plain, script.toString());
            for (int index = 0; index < QUERIES_PER_SEED; index++) {
                String query = query(random);
                String description = "seed " + seed + ":\n" + script + ";\n" + query;
                List<String> expected = Sql.run(plain, query);
                List<String> actual = new ArrayList<>();
                assertThatCode(() -> actual.addAll(Sql.run(eager, query)))
                        .as(description)
                        .doesNotThrowAnyException();
                assertThat(actual).as(description).containsExactlyInAnyOrderElementsOf(expected);
                fired += FiredRules.of(eager, query).contains(Rule.EAGER_AGGREGATION) ? 1 : 0;
            }
        }
        return fired;
    }

    private static String table(Random random, int number) {
        String draw = "CAST(substr(CAST(range * range * %d + range * %d + 1000 AS VARCHAR), 2, 3) AS INTEGER)";
        List<Object> parts = new ArrayList<>(List.of(number));
        for (int column = 0; column < 6; column++) {
            parts.add(draw.formatted(random.nextInt(100), 1 + random.nextInt(1000)));
        }
        parts.add(random.nextInt(15) == 0 ? random.nextInt(2) : 15 + random.nextInt(15));
        return """
                CREATE TABLE t%d AS SELECT range AS id, NULLIF(1 + %s %% 4, 4) AS k, NULLIF(%s %% 3 + 2, 4) AS j,
                  NULLIF(%s %% 7, 6) AS v, CAST(NULLIF(%s %% 9, 8) * 1.25 - 3 AS DECIMAL(6, 2)) AS d,
                  NULLIF(%s %% 9, 0) / 4 AS f, NULLIF(chr(97 + %s %% 3), 'c') AS s FROM range(%d)""".formatted(parts.toArray());
    }

    private static String query(Random random) {
        int tables = 2 + random.nextInt(TABLES - 1);
        StringBuilder from = new StringBuilder(" FROM t" + random.nextInt(TABLES) + " a0");
        for (int table = 1; table < tables; table++) {
            String source = random.nextInt(8) == 0
                    ? "(SELECT p.* FROM t0 p LEFT JOIN t1 q ON p.id % 8 = q.v)"
                    : "t" + random.nextInt(TABLES);
            String condition = pick(random, CONDITIONS, table).replace("@", "a" + table);
            from.append(" %s JOIN %s a%d ON %s".formatted(pick(random, KINDS, 1), source, table, condition));
        }
        from.append(random.nextInt(4) == 0 ? " WHERE " + pick(random, FILTERS, tables) : "");
        List<String> items = new ArrayList<>();
        for (int keys = random.nextInt(3); keys > 0; keys--) {
            items.add(pick(random, KEYS, tables));
        }
        boolean counts = random.nextInt(3) > 0;
        for (int calls = random.nextInt(3) + (items.isEmpty() || counts ? 1 : 0); calls > 0; calls--) {
            items.add(pick(random, counts && random.nextInt(5) > 0 ? COUNTING : IGNORING_DUPLICATES, tables));
        }
        return "SELECT " + String.join(", ", items) + from + " GROUP BY ALL";
    }

    private static String pick(Random random, List<String> choices, int tables) {
        String choice = choices.get(random.nextInt(choices.size()));
        return Pattern.compile("#").matcher(choice).replaceAll(unused -> "a" + random.nextInt(tables));
    }
}
