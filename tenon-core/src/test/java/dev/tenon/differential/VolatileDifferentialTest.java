package dev.tenon.differential;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tenon.testing.Database;
import dev.tenon.testing.Rows;
import dev.tenon.testing.Sweep;
import dev.tenon.testing.Variant;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Puts {@code random()} at random places of random queries, under random settings, and counts how often it is drawn. */
class VolatileDifferentialTest {
    private static final int QUERIES = 8;

    private static final List<Variant> VARIANTS = Stream.concat(
                    Variant.ALL.stream(), Variant.onCluster("simulated:3:0").stream())
            .toList();

    /** The rows of {@code o} for each of its keys. */
    private static final int COPIES = 1000;

    /** A sum of n coins is further than this times the root of n from its mean less than once in 10^13 (Hoeffding). */
    private static final double MARGIN = 4;

    /** Each holds for half of the pairs of {@code o} and {@code s}. */
    private static final String COINS = "rand() < 0.5|rand() < 0.5|rand() < rand()|rand() BETWEEN 0.5 AND 2"
            + "|rand() + s.k < s.k + 0.5|rand() + o.k >= o.k + 0.5|floor(rand() * 2) IN (SELECT 0)"
            + "|(SELECT rand() + 0 * s.k) < 0.5|(SELECT rand() < 0.5 WHERE o.k >= 0)";

    /** These count the matches of each key of {@code o}; {@code %s} is the condition. */
    private static final List<String> PAIRS = List.of(
            "count(*) FROM o JOIN s ON %s",
            "count(*) FROM o, s WHERE %s",
            "sum(o.one) FROM s JOIN o ON %s",
            "count(s.k) FROM o LEFT JOIN s ON %s",
            "count(s.k) FROM s RIGHT JOIN o ON %s",
            "count(s.k) FROM o FULL JOIN s ON %s",
            "count(*) FROM o, LATERAL (SELECT 1 FROM s WHERE %s)",
            "sum((SELECT count(*) FROM s WHERE %s)) FROM o",
            "sum((SELECT count(*) FILTER (WHERE %s) FROM s)) FROM o");

    /** These count the rows that have a match. */
    private static final List<String> MATCHED = List.of(
            "count(*) FROM o SEMI JOIN s ON %s",
            "count(*) FROM s RIGHT SEMI JOIN o ON %s",
            COPIES + " - count(*) FROM o ANTI JOIN s ON %s",
            COPIES + " - count(*) FROM o LEFT JOIN s ON %s WHERE s.k IS NULL",
            "count(*) FROM o WHERE EXISTS (SELECT 1 FROM s WHERE %s)",
            COPIES + " - count(*) FROM o WHERE NOT EXISTS (SELECT 1 FROM s WHERE %s)",
            "count(*) FROM o WHERE o.one IN (SELECT 1 FROM s WHERE %s)",
            "count((SELECT s.k FROM s WHERE %s ORDER BY rand() LIMIT 1)) FROM o");

    @Test
    void valuesAreEqualExactlyWhereTheyComeFromOneDraw() throws SQLException {
        for (long seed : Seeds.fromProperties(Sweep.size(1, 4))) {
            Dice dice = new Dice(seed);
            Variant variant = RandomRules.disable(dice.pick(VARIANTS), seed);
            List<String> tables = IntStream.range(0, VolatileQueries.TABLES)
                    .boxed()
                    .flatMap(table -> smallTable("t" + table, dice))
                    .toList();
            try (Database database = filled(variant, tables);
                    Database plain = filled(new Variant(List.of("threads=1")), tables)) {
                VolatileQueries queries = new VolatileQueries(dice);
                for (int query = 0; query < QUERIES; query++) {
                    VolatileQueries.Twins twins = queries.next();
                    String script = "seed %d, %s%n%s;%n%s;%n%s"
                            .formatted(seed, variant, String.join(";\n", tables), twins.query(), twins.twin());
                    assertThat(Rows.difference(
                                    rows(plain, twins.twin(), script), rows(database, twins.query(), script), false))
                            .as(script)
                            .isEmpty();
                }
            }
        }
    }

    @Test
    void aConditionIsDrawnForEachPair() throws SQLException {
        for (long seed : Seeds.fromProperties(Sweep.size(1, 3))) {
            Dice dice = new Dice(seed);
            Variant variant = RandomRules.disable(dice.pick(VARIANTS), seed);
            List<String> tables = List.of(
                    "CREATE TABLE o AS SELECT range % 2 AS k, 1 AS one FROM range(" + 2 * COPIES + ")",
                    "CREATE TABLE s " + dice.oneOf("|DUPLICATE KEY(k)")
                            + " AS SELECT range // 2 AS k FROM range(1, 4)");
            try (Database database = filled(variant.with("batch_size=256"), tables)) {
                for (int query = 0; query < QUERIES; query++) {
                    checkCoins(database, dice, variant, "seed " + seed + ", " + variant);
                }
            }
        }
    }

    /** The keys of {@code s} are 0, 1 and 1. */
    private static void checkCoins(Database database, Dice dice, Variant variant, String context) throws SQLException {
        String link = dice.oneOf("o.k = s.k|o.k = s.k|o.k <= s.k|(o.k = s.k OR o.k = s.k + 2)");
        boolean countsPairs = dice.percent(50);
        // The other forms join o to itself, which takes a nested loop too long.
        boolean plain = variant.toString().matches(".*'(block_)?nested_loop'.*");
        String condition = link + " AND " + (plain ? "rand() < 0.5" : dice.oneOf(COINS))
                + (!plain && dice.percent(20) ? " AND " + dice.oneOf(VolatileQueries.CERTAIN) : "");
        List<String> forms = (countsPairs ? PAIRS : MATCHED)
                .stream().filter(form -> !plain || !form.contains("SELECT")).toList();
        String sql =
                "SELECT " + dice.pick(forms).formatted(condition) + " GROUP BY o.k HAVING o.k IS NOT NULL ORDER BY o.k";
        List<String> counts = rows(database, sql, context + ": " + sql);
        assertThat(counts).as("%s: %s", context, sql).hasSize(2);
        for (int key = 0; key < 2; key++) {
            int partners = key == 1 ? 2 : link.contains("<=") ? 3 : 1;
            int coins = countsPairs ? COPIES * partners : COPIES;
            double chance = countsPairs ? 0.5 : 1 - Math.pow(0.5, partners);
            assertThat(Double.parseDouble(counts.get(key)))
                    .as("%s: %s", context, sql)
                    .isCloseTo(coins * chance, within(MARGIN * Math.sqrt(coins)));
        }
    }

    private static Stream<String> smallTable(String name, Dice dice) {
        String layout = dice.oneOf("||DUPLICATE KEY(k)|DISTRIBUTED BY HASH(k) BUCKETS 2");
        String rows = IntStream.range(0, dice.between(3, 8))
                .mapToObj(row -> "('%d', %s)".formatted(row, dice.oneOf("0|0|1|1|2|3|NULL")))
                .collect(Collectors.joining(", "));
        return Stream.of(
                "CREATE TABLE %s (id VARCHAR, k INT) %s".formatted(name, layout),
                "INSERT INTO " + name + " VALUES " + rows);
    }

    private static Database filled(Variant variant, List<String> statements) throws SQLException {
        Database database = Database.underTest(variant);
        for (String statement : statements) {
            database.execute(statement);
        }
        return database;
    }

    private static List<String> rows(Database database, String sql, String context) {
        try {
            return database.query(sql);
        } catch (SQLException failure) {
            throw new AssertionError(context, failure);
        }
    }
}
