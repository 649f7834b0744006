package dev.tenon.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.testing.AnalyzedOperator;
import dev.tenon.testing.Sweep;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Conditions that are solved for one side keep the rows of a nested loop, and cost their input and answer. */
class SolvedJoinConditionTest {
    private static final List<String> OF_NUMBERS = """
            abs(x.a - y.a) <= 2
            abs(x.a - y.a) < 0.3
            abs(y.a - x.a) <= 0.1e0
            abs(x.a - y.a) BETWEEN 1 AND 2.5
            abs(x.a - y.a) = 1
            abs(x.a - y.a) = y.b
            abs(x.a - y.a) <= y.b
            abs(x.a - y.a) <= x.b + y.b
            abs(x.a - y.a) <= 0.5 * abs(x.a)
            abs(x.a - y.a) - y.b < 1
            2 - abs(x.a - y.a) >= 0
            x.a - y.a BETWEEN -1 AND 0.1
            x.a - y.a > 1.5
            x.a - y.a < -0.5
            -(x.a - y.a) >= 1
            x.a - y.a = 1
            x.a - y.a = 0.1
            x.a - y.a IN (1, -2, NULL)
            x.a + y.a = 3
            x.a + y.a <= y.b
            x.a <= y.a + x.b
            x.a - y.a > x.b - y.b
            (x.a - y.a) * 3 BETWEEN -3 AND 6
            (x.a - y.a) / 10 BETWEEN 0.01 AND 0.3
            abs(x.a - y.a) // 2 <= 1
            round(abs(x.a - y.a), 1) <= 0.1
            floor((x.a - y.a) / 2) = -1
            ceil(x.a - y.a) >= 2
            CAST(x.a - y.a AS INTEGER) = 1
            CAST(abs(x.a - y.a) AS FLOAT) <= 0.1e0
            abs(x.a - y.a) / y.a <= 0.5
            abs((x.a - y.a) / x.a) * 100 <= 50
            abs(x.a / y.a - 1) <= 0.5
            x.a / y.a BETWEEN 0.5 AND 1
            abs(x.a - y.a) + abs(x.b - y.b) <= 2
            (x.a - y.a) * (x.a - y.a) + (x.b - y.b) * (x.b - y.b) <= 4
            sqrt(pow(x.a - y.a, 2) + pow(x.b - y.b, 2)) <= y.b
            abs(x.a - y.a) <= 1 AND abs(x.b - y.b) < 2
            x.b = y.b OR abs(x.a - y.a) <= 1
            NOT (abs(x.a - y.a) > 1)
            if(x.a < y.a, y.a - x.a, x.a - y.a) <= 1
            if(x.a < y.a, x.a - y.a, y.a - x.a) <= -1
            greatest(x.a, y.a) - least(y.a, x.a) < 2
            """.lines().toList();

    private static final List<String> OF_TIMESTAMPS = """
            x.a - y.a BETWEEN INTERVAL '-1 hour' AND INTERVAL '2 hours'
            x.a - y.a <= INTERVAL '1 day'
            x.a - y.a >= INTERVAL '1 day'
            x.a - y.a = INTERVAL '1 day'
            x.a - y.a > INTERVAL '1 month'
            x.a - y.a = INTERVAL '0 seconds'
            x.a - y.a < x.b - x.a
            greatest(x.a - y.a, y.a - x.a) <= INTERVAL '1 hour'
            greatest(x.a, y.a) - least(x.a, y.a) <= INTERVAL '1 day'
            abs(epoch(x.a) - epoch(y.a)) <= 3600
            abs(epoch(x.a - y.a)) / 60 <= 60
            extract(epoch FROM x.a - y.a) BETWEEN 0 AND 86400
            extract(day FROM x.a - y.a) BETWEEN -1 AND 1
            abs(unix_timestamp(x.a) - unix_timestamp(y.a)) < 3601
            abs(epoch_ns(x.a) - epoch_ns(y.a)) <= 500
            abs(datediff(x.a, y.a)) <= 1
            CAST(x.a AS DATE) - CAST(y.a AS DATE) BETWEEN 0 AND 1
            CAST(x.a AS DATE) - CAST(y.a AS DATE) = 1
            CAST(x.a AS DATE) <= CAST(y.a AS DATE) + x.id % 3
            date_diff('microsecond', x.a, y.a) BETWEEN 0 AND 1
            date_diff('second', x.a, y.a) = 3600
            abs(date_diff('hour', x.a, y.a)) <= 1
            date_diff('day', x.a, y.a) = 1
            date_diff('week', x.a, y.a) = 0
            date_diff('week', x.a, y.a) BETWEEN -4 AND -1
            date_diff('month', x.a, y.a) BETWEEN 1 AND 2
            date_diff('year', x.a, y.a) < 0
            date_diff('day', x.a, greatest(x.b, y.a)) <= 1
            """.lines().toList();

    private static final List<String> QUERIES = List.of(
            "SELECT x.id, y.id FROM x FULL JOIN y ON %s",
            "SELECT x.id, y.id FROM x, y WHERE %s",
            "SELECT x.id, (SELECT count(*) FROM y WHERE %s) FROM x",
            "SELECT x.id, EXISTS (SELECT 1 FROM y WHERE %s) FROM x",
            "SELECT y.id FROM y WHERE NOT EXISTS (SELECT 1 FROM x WHERE %s)",
            "SELECT x.id, y.id FROM x JOIN y ON x.id %% 2 = y.id %% 2 AND (%s)");

    private static final String SMALL = "0,1,2,3,-1,-2,5,10";
    private static final String FRACTIONS = SMALL + ",0.1,0.2,0.3,0.4,1.1,-0.1,2.5";
    private static final String SPECIAL = FRACTIONS + ",NaN,inf,-inf,-0.0,1e-20,";

    /** Around a change of the clocks in Paris. */
    private static final String TIMES =
            "2024-03-30 01:30,2024-03-30 02:30,2024-03-30 03:30,2024-03-31 01:30,2024-03-31 03:30,"
                    + "2024-03-31 03:30:00.000001,2024-03-31 03:30:00.0000005,2024-03-31 04:30,2024-03-31 23:59:59,2024-04-01,"
                    + "2024-04-06 12:00,2024-04-30 03:30,1969-12-31 23:30,1970-01-01 00:30";

    private final WatchedDatabase database = new WatchedDatabase();

    /** Two types, and the values of which their tables are made. */
    record Domain(String left, String right, String values, List<String> conditions) {
        @Override
        public String toString() {
            return left + " and " + right;
        }
    }

    static Stream<Domain> domains() {
        return Stream.of(
                new Domain("INTEGER", "BIGINT", SMALL, OF_NUMBERS),
                new Domain("TINYINT", "TINYINT", "127,126,125,124,1,0", OF_NUMBERS),
                new Domain(
                        "BIGINT", "BIGINT", "9223372036854775807,9223372036854775806,9223372036854775804", OF_NUMBERS),
                new Domain(
                        "BIGINT",
                        "BIGINT",
                        "-9223372036854775808,-9223372036854775807,-9223372036854775805",
                        OF_NUMBERS),
                new Domain("HUGEINT", "BIGINT", SMALL + ",9007199254740993,9007199254740992", OF_NUMBERS),
                new Domain("DECIMAL(9,1)", "DECIMAL(18,3)", FRACTIONS, OF_NUMBERS),
                new Domain("DECIMAL(38,2)", "INTEGER", FRACTIONS, OF_NUMBERS),
                new Domain("DOUBLE", "DOUBLE", SPECIAL + "1.7e308,-1.7e308,1e16,10000000000000002,1e-320", OF_NUMBERS),
                new Domain("FLOAT", "FLOAT", SPECIAL + "3.4e38,-3.4e38,16777216,16777218,1e-44", OF_NUMBERS),
                new Domain("FLOAT", "DOUBLE", SPECIAL + "16777217", OF_NUMBERS),
                new Domain("BIGINT", "FLOAT", SMALL + ",16777217,16777219", OF_NUMBERS),
                new Domain("TIMESTAMP", "TIMESTAMP", TIMES, OF_TIMESTAMPS),
                new Domain("TIMESTAMP_NS", "TIMESTAMP_NS", TIMES, OF_TIMESTAMPS),
                new Domain("TIMESTAMP WITH TIME ZONE", "TIMESTAMP WITH TIME ZONE", TIMES, OF_TIMESTAMPS),
                new Domain("TIMESTAMP", "DATE", TIMES, OF_TIMESTAMPS));
    }

    @AfterEach
    void close() {
        database.close();
    }

    @ParameterizedTest
    @MethodSource("domains")
    void keepsTheRowsOfANestedLoop(Domain domain) {
        Random random = new Random(domain.values().hashCode() + Long.getLong("seed", 0));
        database.set("time_zone='Europe/Paris'");
        createTable("x", domain.left(), domain.values(), random);
        createTable("y", domain.right(), domain.values(), random);
        for (String condition : Sweep.sample(domain.conditions(), 20, random.nextInt(20))) {
            for (String form : List.of(QUERIES.get(0), QUERIES.get(1 + random.nextInt(QUERIES.size() - 1)))) {
                compare(form.formatted(condition), random);
            }
        }
    }

    @Test
    void workGrowsWithTheInputAndTheAnswer() {
        int rows = 4900;
        database.run("""
                CREATE TABLE t AS SELECT range AS n, range % 70 AS px, range // 70 AS py, range / 8 + 1000 AS d,
                    CASE WHEN range % 2 = 0 THEN range / 8 ELSE 'NaN'::DOUBLE END AS nan, range::DECIMAL(38, 2) AS wide,
                    9223372036854775807 - range AS huge, DATE '2000-01-01' + range AS day, nullif(range, 0) AS k,
                    TIMESTAMP '2000-01-01' + INTERVAL (range) MINUTE AS ts, (DATE '2000-01-01' + range)::VARCHAR AS text
                FROM range(4900)""");
        List<String> conditions = """
                x.k = y.k OR (x.k IS NULL AND y.k IS NULL)
                CASE WHEN x.k IS NULL THEN y.k IS NULL ELSE x.k = y.k END
                abs(x.n - y.n) <= 1
                abs(x.huge - y.huge) <= 1
                abs(x.wide - y.wide) <= 1
                abs(x.nan - y.nan) < 0.3
                x.n + y.n = 5000
                abs(x.n - y.n) <= x.n % 2 + y.n % 3
                abs(x.d - y.d) / y.d < 0.0001
                abs(x.d / y.d - 1) < 0.0001
                y.day - x.day BETWEEN 1 AND 2
                y.ts - x.ts BETWEEN INTERVAL '0 minutes' AND INTERVAL '1 minute'
                abs(date_diff('minute', x.ts, y.ts)) <= 1
                abs(unix_timestamp(x.ts) - unix_timestamp(y.ts)) / 60 <= 1
                abs(extract(epoch FROM x.ts - y.ts)) <= 60
                abs(x.n - y.n) = 1000
                abs(datediff(to_date(x.text), to_date(y.text))) <= 1
                greatest(x.ts, y.ts) - least(x.ts, y.ts) <= INTERVAL '1 minute'
                abs(x.px - y.px) <= 1 AND abs(x.py - y.py) < 1
                sqrt(pow(x.px - y.px, 2) + pow(x.py - y.py, 2)) <= 1
                """.lines().toList();
        List<String> forms = List.of(
                "SELECT count(*) FROM t x LEFT JOIN t y ON %s",
                "SELECT count(*) FROM t x, t y, t z WHERE x.n = z.n AND (%s)",
                "SELECT sum((SELECT max(y.n) FROM t y WHERE %s)) FROM t x");
        List<String> queries = conditions.stream()
                .flatMap(condition -> forms.stream().map(form -> form.formatted(condition)))
                .toList();
        for (String query : Sweep.sample(queries, 7, 0)) {
            long comparisons = database.analyze(query).stream()
                    .filter(AnalyzedOperator::isJoin)
                    .mapToLong(join -> join.get("key_comparisons"))
                    .sum();
            assertThat(comparisons).as(query).isLessThan(15L * rows);
        }
    }

    /** Where the nested loop overflows, the query has no answer to keep. */
    private void compare(String query, Random random) {
        database.set(
                "disabled_rules='solve_join_conditions, eager_aggregation'",
                "join_algorithm='block_nested_loop'",
                "batch_size=2048");
        List<String> expected;
        try {
            expected = database.run(query);
        } catch (DatabaseException failure) {
            assertThat(failure).as(query).hasMessageMatching(".*(out of range|[dD]ivision by zero).*");
            return;
        }
        database.set(
                "disabled_rules='none'", "join_algorithm='auto'", "batch_size=" + (random.nextBoolean() ? 5 : 2048));
        assertThat(database.run(query).stream().sorted().toList())
                .as(query)
                .isEqualTo(expected.stream().sorted().toList());
    }

    /** Has each value at least once in {@code a}, and a NULL. */
    private void createTable(String name, String type, String list, Random random) {
        List<String> values = Stream.concat(
                        Stream.of(list.split(",")).map(value -> "'" + value + "'"), Stream.of("NULL"))
                .toList();
        String rows = Stream.iterate(0, id -> id < 48, id -> id + 1)
                .map(id -> "(%d, %s, %s)"
                        .formatted(id, values.get(id % values.size()), values.get(random.nextInt(values.size()))))
                .collect(Collectors.joining(", "));
        database.run(
                "CREATE OR REPLACE TEMP TABLE %s AS SELECT id, a::%s AS a, b::%s AS b FROM (VALUES %s) v (id, a, b)"
                        .formatted(name, type, type, rows));
    }
}
