package dev.tenon.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Long statements run, and those that are too deep or too costly are refused with the reason. */
class LimitsTest {
    private static final String ONE_ROW = " FROM range(1, 2) t (a)";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "(%s)",
                "abs(%s)",
                "(a * %s)",
                "CASE WHEN a = 0 THEN 0 ELSE %s END",
                "coalesce(NULL, %s)",
                "(SELECT %s)"
            })
    @Tag("slow")
    void nestsAThousandValues(String wrapper) throws SQLException {
        UnaryOperator<String> query = value -> "SELECT " + value + ONE_ROW;

        assertThat(valueOf(query.apply(nested(wrapper, "a", 1000)))).isEqualTo(1);
        assertThatThrownBy(() -> valueOf(query.apply(nested(wrapper, "a", 10_000))))
                .hasMessageContaining("The statement nests more than");
    }

    @ParameterizedTest
    @ValueSource(strings = {"(%s)", "SELECT * FROM (%s)", "SELECT max(a) AS a FROM (%s)"})
    @Tag("slow")
    void nestsAThousandQueries(String wrapper) throws SQLException {
        assertThat(valueOf(nested(wrapper, "SELECT 1 AS a", 1000))).isEqualTo(1);
        assertThatThrownBy(() -> valueOf(nested(wrapper, "SELECT 1 AS a", 1201)))
                .hasMessageContaining("nests more than 1200 parentheses");
    }

    @Test
    void refusesAChainOfOperatorsThatMakesTooDeepATree() {
        assertThatThrownBy(() -> valueOf("SELECT " + joined(n -> "1", " + ", 200_000)))
                .hasMessageContaining("nests more than 5000 levels");
    }

    @Test
    @Tag("slow")
    void takesLongLists() throws SQLException {
        assertThat(valueOf(
                        "SELECT count(*) FROM range(4990, 5010) t (a) WHERE " + joined(n -> "a = " + n, " OR ", 5000)))
                .isEqualTo(10);
        assertThat(valueOf("SELECT count(*) FROM range(99990, 100010) t (a) WHERE a IN ("
                        + joined(String::valueOf, ", ", 100_000) + ")"))
                .isEqualTo(10);
        assertThat(valueOf("SELECT count(*) FROM (" + joined(n -> "SELECT " + n, " UNION ALL ", 1000) + ")"))
                .isEqualTo(1000);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                " JOIN range(3) t%d (a) USING (a)",
                " LEFT JOIN range(3) t%1$d (a) ON t%1$d.a = t.a",
                ", range(1) t%d"
            })
    @Tag("slow")
    void joinsTwoHundredTables(String join) throws SQLException {
        IntFunction<String> query = joins -> "SELECT count(*) FROM range(3) t (a)" + joined(join::formatted, "", joins);

        assertThat(valueOf(query.apply(199))).isEqualTo(3);
        assertThatThrownBy(() -> valueOf(query.apply(500))).hasMessageContaining("joins more than 500 tables");
    }

    @Test
    @Tag("slow")
    void takesTenMegabytesOfTextAndRefusesALongerStatement() throws SQLException {
        assertThat(valueOf("SELECT length('" + "x".repeat(10 << 20) + "')")).isEqualTo(10 << 20);
        assertThatThrownBy(() -> valueOf("SELECT '" + "x".repeat(16_000_000) + "'"))
                .hasMessageContaining("more than 16000000 characters");
        assertThatThrownBy(() -> valueOf("SELECT 1" + ",1".repeat(500_000)))
                .hasMessageContaining("more than 1000000 words");
    }

    @Test
    @Tag("slow")
    void boundsEachStatementOfAScriptOnItsOwn() {
        assertThat(SqlParser.split(("SELECT 1" + ",1".repeat(300_000) + ";").repeat(2)))
                .hasSize(2);
    }

    @Test
    void refusesValuesThatDoubleAtEveryStep() {
        String aliases = "SELECT a AS x0, " + joined(n -> "x%d + x%d AS x%d".formatted(n, n, n + 1), ", ", 40);
        String ranges = "SELECT " + nested("(%s BETWEEN 0 AND 1)::INTEGER", "a", 40);

        assertThatThrownBy(() -> valueOf(aliases + ONE_ROW)).hasMessageContaining("repeats more than 10000 operators");
        assertThatThrownBy(() -> valueOf(ranges + ONE_ROW)).hasMessageContaining("repeats more than 10000 operators");
    }

    @Test
    @Tag("slow")
    void stopsARegularExpressionThatBacktracksWithoutEnd() {
        assertThatThrownBy(() -> valueOf("SELECT repeat('a', 40) || '!' REGEXP '^(.*a){20}$'"))
                .hasMessageContaining("takes too many steps");
    }

    private static String nested(String wrapper, String core, int depth) {
        String text = core;
        for (int level = 0; level < depth; level++) {
            text = wrapper.formatted(text);
        }
        return text;
    }

    private static String joined(IntFunction<String> part, String separator, int count) {
        return IntStream.range(0, count).mapToObj(part).collect(Collectors.joining(separator));
    }

    private static long valueOf(String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:tenon:");
                ResultSet rows = connection.createStatement().executeQuery(sql)) {
            assertThat(rows.next()).isTrue();
            return rows.getLong(1);
        }
    }
}
