package dev.tenon.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A benchmark that misses a wrong answer is worthless, so the comparison has tests of its own. */
class AnswerTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            (1, 'a'), (2, 'b')       | (1, 'a'), (2, 'b')           | true
            (1, 'a'), (1, 'b')       | (1, 'b'), (1, 'a')           | true
            (1, 2.50)                | (1::HUGEINT, 2.5)            | true
            (1, 0.1e0 + 0.2e0)       | (1, 0.3e0)                   | true
            (1, NULL), (1, 3)        | (1, 3), (1, NULL)            | true
            (1, 'a'), (2, 'b')       | (2, 'b'), (1, 'a')           | false
            (1, 'a'), (1, 'a')       | (1, 'a')                     | false
            (1, 'a'), (1, 'a')       | (1, 'a'), (1, 'b')           | false
            (1, 100000000000000.01)  | (1, 100000000000000.02)      | false
            (1, 1.000001e0)          | (1, 1e0)                     | false
            (1, NULL)                | (1, 0)                       | false
            """)
    void comparesRowsAndTheOrderOfSortColumns(String actual, String expected, boolean agree) throws SQLException {
        try (Engine engine = new Engine(Engine.Kind.DUCKDB)) {
            Answer first = engine.fetch("FROM (VALUES " + actual + ") t(k, v)");
            Answer second = engine.fetch("FROM (VALUES " + expected + ") t(k, v)");

            assertThat(first.differenceFrom(second, "k"::equals).isEmpty()).isEqualTo(agree);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT rank() OVER (ORDER BY b) FROM t ORDER BY abs(a) LIMIT 3 | true
            SELECT rank() OVER (ORDER BY abs(b)) FROM t LIMIT 3            | false
            """)
    void onlyTheOutermostOrderByOrdersAQuery(String sql, boolean ordered) {
        assertThat(Query.parse("q", sql).isOrdered()).isEqualTo(ordered);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            (1), (2), (3), (4) | true
            (2), (1), (5), (3) | true
            (1), (2), (5), (5) | true
            (1), (2), (3), (3) | false
            (1), (3), (2), (4) | false
            (1), (2), (3), (6) | false
            (1), (3), (4), (5) | false
            """)
    void onlyRowsThatTieMayChangePlaces(String rows, boolean allowed) throws SQLException {
        Query query = Query.parse(
                "q", "SELECT v FROM (VALUES (1), (2), (3), (4), (5), (5), (6)) t(v) ORDER BY v // 3 LIMIT 4");
        try (Engine engine = new Engine(Engine.Kind.DUCKDB)) {
            assertThat(Ties.of(query, 1, engine).allow(engine.fetch("VALUES " + rows)))
                    .isEqualTo(allowed);
        }
    }
}
