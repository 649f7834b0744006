package dev.tenon.advice;

import static dev.tenon.advice.check.Finding.Kind.CROSS_PRODUCT;
import static dev.tenon.advice.check.Finding.Kind.HINT_IGNORED;
import static dev.tenon.advice.check.Finding.Kind.LARGER_SIDE_BUILT;
import static dev.tenon.advice.check.Finding.Kind.NOT_IN_OVER_NULLS;
import static dev.tenon.advice.check.Finding.Kind.TEXT_KEYS;
import static dev.tenon.advice.check.Finding.Kind.WRAPPED_KEY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.session.Result;
import dev.tenon.session.SqlStatement;
import dev.tenon.session.StatementControl;
import dev.tenon.testing.Sql;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A fix changes what it means to change, and nothing else of the query. */
class ExactFixTest {
    @AutoClose
    private final AdviceFixture fixture = new AdviceFixture();

    @BeforeEach
    void tables() {
        fixture.table("a", 12_000, "i AS n, 'K' || i AS code");
        fixture.table("b", 3, "i AS m, 'k' || i AS name");
    }

    @Test
    void onlyTheHintItselfIsRemoved() {
        String query =
                "SELECT '[shuffle]' AS \"/*+ NONSENSE */\", count(*) -- [shuffle] /*+ NONSENSE */\nFROM a JOIN%sb ON n = m";
        assertThat(fixture.assertFinds(HINT_IGNORED, query.formatted("[ shuffle ]"))
                        .fix())
                .isEqualTo(query.formatted(" ") + ";");
        assertThat(fixture.assertFinds(
                                HINT_IGNORED,
                                "SELECT/*+ NONSENSE */" + query.formatted(" ").substring(7))
                        .fix())
                .isEqualTo(query.formatted(" ") + ";");
    }

    @Test
    void editsKeepWordsApart() {
        fixture.assertFixed(NOT_IN_OVER_NULLS, "SELECT count(*) FROM b WHERE(m NOT IN (1, NULL))AND true")
                .changesResult("0", "2");
        fixture.assertFixed(NOT_IN_OVER_NULLS, "SELECT 'is ' || (m NOT IN (1, NULL)) FROM b WHERE m = 0")
                .changesResult("null", "is true");
        fixture.assertFixed(CROSS_PRODUCT, "SELECT count(*) FROM a,b").keepsResult();
    }

    @Test
    void aStoredKeyKeepsLongListsAndTheTypesOfItsConstants() {
        String list = IntStream.range(1, 40).mapToObj(Integer::toString).collect(Collectors.joining(", "));
        fixture.assertFixed(
                        WRAPPED_KEY,
                        "SELECT count(*), max(m) FROM a JOIN b ON CASE WHEN n IN (" + list
                                + ") THEN 'k' || CAST((n & 3) * 1e0 // 2 AS INTEGER) END = name")
                .proposes("n IN (" + list + ")")
                .keepsResult();
    }

    @Test
    void aTableOutsideTheCurrentSchemaKeepsItsSchema() {
        fixture.run(
                "CREATE SCHEMA other; USE other; CREATE TABLE a AS SELECT 'x' AS code; CREATE VIEW v AS FROM main.a");
        assertThat(fixture.assertFinds(WRAPPED_KEY, "SELECT count(*) FROM v JOIN main.b ON lower(code) = name")
                        .fix())
                .contains("TABLE main.a");
        fixture.assertFixed(WRAPPED_KEY, "SELECT count(*) FROM main.a JOIN main.b ON lower(code) = name")
                .keepsResult();
        assertThat(fixture.run("FROM a")).containsExactly("x");
    }

    @Test
    void invisibleCharactersAreEscapedButTabsAndLineFeedsStay() {
        fixture.assertFixed(CROSS_PRODUCT, "SELECT max('\t\n'), max('\\\r\u0001''X') FROM a, b")
                .proposes("'\t\n'", "E'\\\\\\r\\u0001''X'")
                .keepsResult();
    }

    @Test
    @Tag("slow")
    void aQueryThatStartsWithFromGetsASelectForItsHint() {
        fixture.table("big", 60_000, "i AS n, i AS w");
        String groups =
                "(SELECT sum(w) AS n FROM big GROUP BY big.n HAVING count(*) = 1 AND min(w) = max(w) AND sum(w) = max(w)) g";
        fixture.assertFixed(LARGER_SIDE_BUILT, "-- 😀\nFROM " + groups + " JOIN a \"the a\" USING (n)")
                .proposes("SELECT /*+ SHUFFLE_HASH(\"the a\") */ * FROM")
                .keepsResult();
    }

    @Test
    void theNumberingOfKeysHidesNoColumn() {
        fixture.table("a", 12_000, "repeat('k', 30) || i AS key_text");
        fixture.table("b", 3, "repeat('k', 30) || i AS key_number");
        fixture.assertFixed(TEXT_KEYS, "SELECT count(*) FROM a FULL JOIN b ON a.key_text = b.key_number")
                .keepsResult();
    }

    static Stream<Arguments> parameters() {
        List<Integer> none = List.of();
        return Stream.of(
                Arguments.of(
                        "1 IN (?, 1), 1 IN (1, ?), 2 IN (?, ?, 1, ?, ?, 2)",
                        List.of(none, none, none, none, none, none)),
                Arguments.of("1 IN (?), 1 NOT IN (?, ?), 2 IN (?, ?)", List.of(none, none, none, none, List.of(1, 2))),
                Arguments.of(
                        "? + INTERVAL ? DAY, 1-?, typeof(?), ? day",
                        List.of(LocalDate.of(2024, 2, 28), 2L, -1, 0.5, Duration.ofHours(1))),
                Arguments.of(
                        "(SELECT?FROM b ORDER BY ?, m LIMIT?), hex(?)",
                        List.of("it's \\", 7, 1, new byte[] {0, '\'', '\\'})));
    }

    @ParameterizedTest
    @MethodSource
    void parameters(String items, List<Object> values) {
        String query = "SELECT " + items + ", count(*) FROM a, b";
        assertThat(fixture.run(fixOf(query, values))).isEqualTo(Sql.rows(execute(query, values)));
    }

    private String fixOf(String query, List<Object> values) {
        try (Result advice = execute("ADVISE " + query, values)) {
            assertThat(advice.next()).isTrue();
            assertThat(advice.getString(0)).isEqualTo(CROSS_PRODUCT.label());
            return advice.getString(4);
        }
    }

    private Result execute(String sql, List<Object> values) {
        return fixture.session().execute(SqlStatement.parse(sql), values, new StatementControl());
    }
}
