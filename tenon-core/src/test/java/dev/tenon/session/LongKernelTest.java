package dev.tenon.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.testing.Sql;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A timeout ends a function within its batch, also in planning. Each of these would take from minutes to days. */
class LongKernelTest {
    @AutoClose
    private static final Database DATABASE = Database.open();

    @BeforeAll
    static void tables() {
        try (Session session = DATABASE.openSession()) {
            Sql.run(session, "CREATE TABLE short AS SELECT repeat('a', 60) || i AS s FROM range(2000) r (i)");
            Sql.run(session, "CREATE TABLE long AS SELECT repeat('a', 4000000) AS s");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT max(regexp_extract(s, 'a*a*a*a*b')) FROM short",
                "SELECT count(*) FROM short a JOIN short b USING (s) WHERE regexp_replace(a.s, 'a*a*a*a*b', '') = ''",
                "SELECT 1 + CAST(repeat('a', 2000000) LIKE '%' || repeat('a_', 200000) || 'b%' AS INTEGER)",
                "SELECT count(*) FROM long WHERE s LIKE '%' || repeat('a_', 200000) || 'b%'",
                "SELECT regexp_matches(s, '(((){9999}){9999}){9999}b') FROM short",
                "SELECT regexp_matches(s, repeat('(|)', 60) || '(?!)') FROM short",
                "SELECT regexp_matches(s, repeat('^?', 60) || '\\z') FROM short",
                "SELECT substring_index(s, repeat('a', 1000000) || 'ba', -1) FROM long",
                "SELECT strpos(s, repeat('a', 1000000) || 'ba') FROM long",
                "SELECT replace(s, repeat('a', 1000000) || 'ba', '') FROM long",
                "SELECT split_part(s, repeat('a', 1000000) || 'ba', 1) FROM long",
                "SELECT ltrim(s, repeat('b', 1000000) || 'a') FROM long",
                "SELECT translate(s, repeat('b', 1000000), '') FROM long"
            })
    void aTimeoutEnds(String query) {
        SqlStatement statement = SqlStatement.parse(query);
        try (Session session = DATABASE.openSession()) {
            assertThatThrownBy(() -> session.execute(statement, List.of(), new StatementControl(Duration.ofMillis(50)))
                            .buffer())
                    .hasMessageContaining("time");
            assertThat(Sql.run(session, "SELECT count(*) FROM short")).containsExactly("2000");
        }
    }
}
