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
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Long statements run, and those that are too deep or too costly are refused with the reason. */
class LimitsTest {
    private static final String ONE_ROW = " FROM range(1, 2) t (a)";

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
        (%s);                                   390
        abs(%s);                                390
        %s * a;                                 390
        CASE WHEN a = 0 THEN 0 ELSE %s END;     390
        (SELECT %s);                            95
        """)
    void nestsUpToTheLimit(String wrapper, int depth) throws SQLException {
        UnaryOperator<String> query = value -> "SELECT " + value + ONE_ROW;

        assertThat(valueOf(query.apply(nested(wrapper, "a", depth)))).isEqualTo(1);
        assertThatThrownBy(() -> valueOf(query.apply(nested(wrapper, "a", 2 * depth))))
                .hasMessageContaining("nests more than 400 levels");
    }

    @Test
    void nestsTablesUpToTheLimit() throws SQLException {
        assertThat(valueOf(nested("SELECT * FROM (%s)", "SELECT 1", 130))).isEqualTo(1);
        assertThatThrownBy(() -> valueOf(nested("SELECT * FROM (%s)", "SELECT 1", 140)))
                .hasMessageContaining("a subquery counts as 3");
    }

    @Test
    void listsHaveNoLimit() throws SQLException {
        assertThat(valueOf("SELECT count(*)" + ONE_ROW + " WHERE " + joined(n -> "a = " + n, " OR ", 2000)))
                .isEqualTo(1);
        assertThat(valueOf("SELECT count(*) FROM (" + joined(n -> "SELECT " + n, " UNION ALL ", 1000) + ")"))
                .isEqualTo(1000);
    }

    @Test
    void refusesValuesThatDoubleAtEveryStep() {
        String aliases = "SELECT a AS x0, " + joined(n -> "x%d + x%d AS x%d".formatted(n, n, n + 1), ", ", 40);
        String ranges = "SELECT " + nested("(%s BETWEEN 0 AND 1)::INTEGER", "a", 40);

        assertThatThrownBy(() -> valueOf(aliases + ONE_ROW)).hasMessageContaining("repeats more than 10000 operators");
        assertThatThrownBy(() -> valueOf(ranges + ONE_ROW)).hasMessageContaining("repeats more than 10000 operators");
    }

    @Test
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
