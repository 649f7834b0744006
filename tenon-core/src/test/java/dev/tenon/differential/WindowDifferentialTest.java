package dev.tenon.differential;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.testing.Sweep;
import dev.tenon.testing.Variant;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Random window frames give DuckDB's answers, on partitions from a few rows to many pages, in memory and spilled. */
class WindowDifferentialTest {
    private static final int QUERIES = Sweep.size(12, 60);
    private static final List<String> AGGREGATES = List.of(
            "count(*)",
            "count(x)",
            "sum(x)",
            "min(x)",
            "max(word)",
            "sum(x::DOUBLE)",
            "max(x * 100000000000000000001)",
            "sum(id) FILTER (WHERE x > 50)");
    private static final List<String> VALUES = List.of(
            "first_value(word",
            "last_value(x",
            "nth_value(x, 3",
            "nth_value(word, 2500",
            "lag(word",
            "lead(x, 3000, -1",
            "lag(id, 2");

    @ParameterizedTest
    @CsvSource({
        "1, 40, threads=1 batch_size=3",
        "2, 9000, threads=3",
        "3, 9000, threads=2 batch_size=5000",
        "4, 70000, threads=2 memory_limit='4MB'"
    })
    void framesHoldTheRowsThatDuckDbsDo(long seed, int rows, String settings) throws SQLException {
        Random random = new Random(seed);
        try (Referee referee = new Referee(RandomRules.disable(new Variant(List.of(settings.split(" "))), seed))) {
            referee.execute("""
                    CREATE VIEW t AS SELECT range AS id, NULLIF(range * 7919 %% 1009 // 10, 3) AS k,
                      CASE WHEN range %% 7 > 1 AND range // 3000 <> 1 THEN range * 31 %% 101 END AS x,
                      NULLIF('w' || range * 17 %% 23, 'w5') AS word
                    FROM range(%d)""".formatted(rows));
            for (int query = 0; query < (rows > 10_000 ? QUERIES / 4 : QUERIES); query++) {
                String sql =
                        "SELECT id %% 97, count(v), sum(id * ascii(reverse(v::VARCHAR))), min(v), max(v) FROM (SELECT id, %s AS v FROM t) GROUP BY 1"
                                .formatted(call(random));
                assertThat(referee.judge(sql, sql, false)).isEmpty();
            }
        }
    }

    /** Rows that tie come in any order, so whatever tells them apart gets an order without ties. */
    private static String call(Random random) {
        boolean picks = random.nextInt(3) == 0;
        String unit = pick(random, List.of("ROWS", "RANGE", "GROUPS"));
        String function =
                picks ? pick(random, VALUES) + pick(random, List.of(")", " IGNORE NULLS)")) : pick(random, AGGREGATES);
        String key = (picks && unit.equals("RANGE") ? "id" : "k")
                + pick(random, List.of("", " DESC", " NULLS FIRST", " DESC NULLS FIRST"));
        String order = key + (unit.equals("ROWS") || (picks && unit.equals("GROUPS")) ? ", id" : "");
        String partition = pick(random, List.of("", "PARTITION BY id % 2", "PARTITION BY id // 11"));
        return "%s OVER (%s ORDER BY %s %s)"
                .formatted(function, partition, order, function.matches("(lag|lead).*") ? "" : frame(random, unit));
    }

    private static String frame(Random random, String unit) {
        int start = random.nextInt(4);
        int end = Math.max(start, 1 + random.nextInt(4));
        String exclusion = pick(random, List.of("NO OTHERS", "NO OTHERS", "CURRENT ROW", "GROUP", "TIES"));
        return "%s BETWEEN %s AND %s EXCLUDE %s".formatted(unit, bound(random, start), bound(random, end), exclusion);
    }

    private static String bound(Random random, int edge) {
        int offset = pick(random, List.of(0, 1, 2, 40, 2048, 5000));
        return List.of(
                        "UNBOUNDED PRECEDING",
                        offset + " PRECEDING",
                        "CURRENT ROW",
                        offset + " FOLLOWING",
                        "UNBOUNDED FOLLOWING")
                .get(edge);
    }

    private static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
