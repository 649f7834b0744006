package dev.tenon.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.testing.Rows;
import dev.tenon.testing.Sweep;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Operators spill nested keys and values under a small {@code memory_limit}, and keep their answers. */
class NestedSpillTest {
    private static final String VIEW = """
            CREATE VIEW t AS SELECT i AS id, CASE WHEN i % 97 <> 0 THEN [k, NULL, k % 5][1:1 + k % 3] END AS l,
                {'k': k, 'tags': ['a text of some length, ' || k, NULL], 'm': MAP {'n': nullif(k % 7, 0)}} AS s
            FROM (SELECT i, i * 7919 % 40000 AS k FROM range(60000) r (i))""";

    static List<Arguments> operators() {
        return Sweep.sample(
                List.of(
                        Arguments.of("AGGREGATE", "SELECT s, count(*), min(l) FROM t GROUP BY s"),
                        Arguments.of("AGGREGATE", "SELECT l, array_agg(s ORDER BY id) FROM t GROUP BY l"),
                        Arguments.of("SORT", "SELECT id, l, s FROM t ORDER BY l DESC, s, id"),
                        Arguments.of("WINDOW", "SELECT id, lag(s) OVER (PARTITION BY l[2:] ORDER BY s, id) FROM t"),
                        Arguments.of("HASH JOIN", "SELECT a.id, a.l, b.l FROM t a FULL JOIN t b ON a.s = b.s"),
                        Arguments.of(
                                "HASH JOIN",
                                "SELECT a.id, a.s, b.s FROM t a JOIN t b ON list_contains(a.l, b.id) WHERE b.id > 4")),
                6,
                0);
    }

    @ParameterizedTest
    @MethodSource("operators")
    void operatorSpills(String operator, String query) {
        try (WatchedDatabase database = new WatchedDatabase()) {
            database.set("threads=2");
            database.run(VIEW);
            List<String> expected = database.run(query);
            database.set("memory_limit='4MB'");

            assertThat(Rows.difference(expected, database.run(query), operator.equals("SORT")))
                    .isEmpty();
            assertThat(database.analyze(query)).anyMatch(step -> step.name().startsWith(operator) && step.spilled());
            database.assertNothingIsHeld(query);
        }
    }
}
