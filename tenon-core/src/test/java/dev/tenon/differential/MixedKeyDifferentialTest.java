package dev.tenon.differential;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.testing.Database;
import dev.tenon.testing.Sweep;
import dev.tenon.testing.Variant;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Joins and filters keys of two different types, and compares the rows with those of a nested loop over the exact values. DuckDB
 * is no oracle here, since it rounds one side. Keys are drawn from values that lie closer together than one of the types can tell.
 * {@code -Dseed} and {@code -Dseeds} work as for {@link JoinDifferentialTest}.
 */
class MixedKeyDifferentialTest {
    private static final int DEFAULT_SEEDS = Sweep.size(12, 40);
    private static final int QUERIES_PER_SEED = 12;
    private static final List<String> OPERATORS = List.of("=", "=", "=", "<>", "<", "<=", ">", ">=");

    /** Values in ascending order, each as its spellings. A type is followed by the ranks of the values that it holds. */
    private record Domain(List<String> values, List<String> types) {
        String text() {
            return IntStream.range(0, values.size())
                    .mapToObj(rank -> " " + rank)
                    .collect(Collectors.joining("", "VARCHAR", ""));
        }
    }

    private static final Domain NUMBERS = new Domain(
            List.of(
                    "-7.6",
                    "-7|-07",
                    "0|-0.0",
                    "0.1|1e-1",
                    "0.10000000000000000001",
                    "7|7.0",
                    "7.4",
                    "7.6|7.60",
                    "8|+8",
                    "16777216",
                    "16777217",
                    "9007199254740992",
                    "9007199254740993",
                    "9223372036854775807",
                    "9223372036854775808"),
            List.of(
                    "INTEGER 1 2 5 8 9 10",
                    "BIGINT 1 2 5 8 9 10 11 12 13",
                    "HUGEINT 1 2 5 8 11 12 13 14",
                    "DECIMAL(12,1) 0 1 2 3 5 6 7 8 9 10",
                    "DECIMAL(38,20) 0 2 3 4 5 7 8 10 11 12",
                    "FLOAT 1 2 5 8 9 11 14",
                    "DOUBLE 0 1 2 3 5 6 7 8 9 10 11 14"));
    private static final Domain TIMES = new Domain(
            List.of(
                    "0001-01-01",
                    "1969-12-31 23:59:59.999999",
                    "1969-12-31 23:59:59.999999999",
                    "1970-01-01|1970-01-01T00:00:00",
                    "1970-01-01 00:00:00.000000001",
                    "1970-01-01 00:00:00.000001",
                    "1970-01-01 10:00",
                    "1970-01-02|1970/1/2",
                    "9999-12-31"),
            List.of("DATE 0 3 7 8", "TIMESTAMP 0 1 3 5 6 7 8", "TIMESTAMPTZ 1 3 5 6 7", "TIMESTAMP_NS 1 2 3 4 5 6 7"));
    private static final Domain UUIDS = new Domain(
            List.of(
                    "00000000-0000-4000-8000-00000000000a|00000000-0000-4000-8000-00000000000A",
                    "a1b2c3d4-0000-4000-8000-00000000beef|A1B2C3D400004000800000000000BEEF",
                    "b0000000-0000-4000-8000-000000000000|{B0000000-0000-4000-8000-000000000000}"),
            List.of("UUID 0 1 2"));

    /** The key of each row as its rank in the domain, or null. A row's id is its place here. */
    private record Keys(List<Integer> ranks) {
        Stream<Integer> ids() {
            return IntStream.range(0, ranks.size()).boxed();
        }
    }

    @TempDir
    Path folder;

    @TestFactory
    Stream<DynamicTest> rowsAreThoseOfExactValues() {
        return Seeds.fromProperties(DEFAULT_SEEDS).stream()
                .map(seed -> DynamicTest.dynamicTest("seed " + seed, () -> new Run(seed).run()));
    }

    private final class Run {
        private final long seed;
        private final Dice dice;
        private final Domain domain;
        private final List<String> history = new ArrayList<>();
        private Database tenon;

        Run(long seed) {
            this.seed = seed;
            this.dice = new Dice(seed);
            this.domain = dice.pick(List.of(NUMBERS, NUMBERS, NUMBERS, NUMBERS, TIMES, TIMES, UUIDS));
        }

        void run() throws SQLException {
            Variant settings = RandomRules.disable(Size.TINY.settingsOverLayouts(dice), seed)
                    .with("time_zone='Asia/Tokyo'");
            if (System.getProperty("cluster") != null) {
                settings = settings.with("cluster='" + System.getProperty("cluster") + "'", "cluster_tasks=3");
            }
            history.addAll(settings.statements());
            try (Database database = Database.underTest(settings)) {
                tenon = database;
                List<String> types = new ArrayList<>(List.of(dice.pick(domain.types())));
                types.add(dice.between(0, 1), dice.percent(45) ? domain.text() : dice.pick(domain.types()));
                Keys a = create("a", types.get(0));
                Keys b = create("b", types.get(1));
                for (int i = 0; i < QUERIES_PER_SEED; i++) {
                    if (dice.percent(70)) {
                        checkJoin(a, b);
                    } else if (types.get(0).equals(domain.text())) {
                        checkFilter("b", b);
                    } else {
                        checkFilter("a", a);
                    }
                }
            }
        }

        private Keys create(String name, String typeAndRanks) throws SQLException {
            List<String> words = List.of(typeAndRanks.split(" "));
            String type = words.get(0);
            List<Integer> ranks = dice.several(
                    1, 12, () -> dice.percent(8) ? null : Integer.valueOf(dice.pick(words.subList(1, words.size()))));
            String rows = IntStream.range(0, ranks.size())
                    .mapToObj(id -> "(%d, CAST(%s AS %s))"
                            .formatted(id, ranks.get(id) == null ? "NULL" : spelled(ranks.get(id)), type))
                    .collect(Collectors.joining(", ", "FROM (VALUES ", ") v (id, k)"));
            Input input = dice.pick(List.of(Input.TABLE, Input.TABLE, Input.PARQUET, Input.PARTITIONED, Input.CSV));
            if (input == Input.TABLE) {
                execute("CREATE TABLE " + name
                        + dice.oneOf("| DUPLICATE KEY (k)| DUPLICATE KEY (k) DISTRIBUTED BY HASH(k) BUCKETS 3") + " AS "
                        + rows);
            } else {
                Path path = folder.resolve(name + seed);
                execute(input.copy(rows, path));
                execute("CREATE VIEW " + name + " AS " + input.read(path, "{'id': 'INTEGER', 'k': '" + type + "'}"));
            }
            return new Keys(ranks);
        }

        private void checkJoin(Keys a, Keys b) throws SQLException {
            String operator = dice.pick(OPERATORS);
            String condition = "a.k " + operator + " b.k";
            Function<Integer, List<Integer>> partners = id -> b.ids()
                    .filter(other ->
                            holds(a.ranks().get(id), operator, b.ranks().get(other)))
                    .toList();
            switch (dice.between(0, 4)) {
                case 0, 1 ->
                    check(
                            "SELECT a.id, b.id FROM a JOIN b ON " + condition,
                            a.ids().flatMap(id -> partners.apply(id).stream().map(other -> id + " | " + other)));
                case 2 ->
                    check(
                            "SELECT id FROM a WHERE NOT EXISTS (FROM b WHERE " + condition + ")",
                            a.ids().filter(id -> partners.apply(id).isEmpty()));
                case 3 ->
                    check(
                            "SELECT id, k " + operator + " ANY (SELECT k FROM b) FROM a",
                            a.ids().map(id -> {
                                boolean unknown =
                                        a.ranks().get(id) == null || b.ranks().contains(null);
                                return id + " | "
                                        + (partners.apply(id).isEmpty() ? (unknown ? "NULL" : "false") : "true");
                            }));
                default -> checkAsOf(a, b);
            }
        }

        /** Any of several rows that are equally near may be taken, so the one taken is judged by its key. */
        private void checkAsOf(Keys a, Keys b) throws SQLException {
            String sql = "SELECT a.id, b.id FROM a ASOF JOIN b ON a.k >= b.k";
            List<String> taken = query(sql).stream()
                    .map(row -> row.split(" \\| "))
                    .map(ids -> ids[0] + " | " + b.ranks().get(Integer.parseInt(ids[1])))
                    .toList();
            compare(
                    sql,
                    taken,
                    a.ids()
                            .flatMap(id -> b.ranks().stream()
                                    .filter(rank -> holds(a.ranks().get(id), ">=", rank))
                                    .max(Comparator.naturalOrder())
                                    .map(rank -> id + " | " + rank)
                                    .stream()));
        }

        private void checkFilter(String name, Keys keys) throws SQLException {
            String operator = dice.pick(OPERATORS);
            int one = dice.between(0, domain.values().size() - 1);
            int other = dice.between(0, domain.values().size() - 1);
            String select = "SELECT id FROM " + name + " WHERE k ";
            check(
                    select + operator + " " + constant(one),
                    keys.ids().filter(id -> holds(keys.ranks().get(id), operator, one)));
            check(
                    select + "NOT IN (" + constant(one) + ", " + constant(other) + ")",
                    keys.ids()
                            .filter(id -> holds(keys.ranks().get(id), "<>", one)
                                    && holds(keys.ranks().get(id), "<>", other)));
        }

        private String constant(int rank) {
            return domain == NUMBERS && dice.percent(50)
                    ? domain.values().get(rank).split("\\|")[0]
                    : spelled(rank);
        }

        private String spelled(int rank) {
            return "'" + dice.oneOf(domain.values().get(rank)) + "'";
        }

        private void execute(String sql) throws SQLException {
            history.add(sql);
            tenon.execute(sql);
        }

        private void check(String sql, Stream<?> expected) throws SQLException {
            compare(sql, query(sql), expected);
        }

        private List<String> query(String sql) {
            try {
                return tenon.query(sql);
            } catch (SQLException failure) {
                throw new AssertionError(script(sql), failure);
            }
        }

        private String script(String sql) {
            return "seed " + seed + ":\n" + String.join(";\n", history) + ";\n" + sql;
        }

        private void compare(String sql, List<String> actual, Stream<?> expected) {
            assertThat(actual)
                    .as(() -> script(sql))
                    .containsExactlyInAnyOrderElementsOf(
                            expected.map(String::valueOf).toList());
        }
    }

    private static boolean holds(Integer left, String operator, Integer right) {
        if (left == null || right == null) {
            return false;
        }
        int order = left.compareTo(right);
        return order == 0 ? operator.contains("=") : operator.contains(order < 0 ? "<" : ">");
    }
}
