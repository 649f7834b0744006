package dev.tenon.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.testing.Sql;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A prepared query reuses its plan for other values, and never after something that the plan rests on has changed. */
class PlanCacheTest {
    /** The collector may clear the cache between two executions, but hardly each time. */
    private static final int MAX_EXECUTIONS = 20;

    private final Database database = Database.open();
    private final Session session = database.openSession();

    @BeforeEach
    void createTables() {
        session.execute("CREATE TABLE customer AS SELECT range AS id, 'c' || range AS name FROM range(50)");
        session.execute("CREATE TABLE sale AS SELECT range AS id, (range % 50)::INT AS customer FROM range(100)");
    }

    @AfterEach
    void close() {
        database.close();
    }

    @Test
    void onePlanServesAllValuesAndTypes() {
        SqlStatement join = planned(
                "SELECT name, s.id FROM customer c JOIN sale s ON s.customer = c.id WHERE c.id = ? ORDER BY s.id");

        assertThat(run(join, 7)).containsExactly("c7 | 7", "c7 | 57");
        assertThat(run(join, 5_000_000_007L)).isEmpty();
        assertThat(run(join, 7.5)).isEmpty();
        assertThat(run(join, "8")).containsExactly("c8 | 8", "c8 | 58");
        assertThat(run(join, (Object) null)).isEmpty();
    }

    @Test
    void aChangeOfRowsOrOfWhatANameMeansIsSeen() {
        SqlStatement count =
                planned("SELECT count(*) FROM sale s LEFT JOIN customer c ON s.customer = c.id WHERE s.id < ?");
        assertThat(run(count, 10)).containsExactly("10");

        session.execute("INSERT INTO customer VALUES (3, 'twin')");
        assertThat(run(count, 10)).containsExactly("11");

        warmUp(count);
        session.execute("CREATE TEMP TABLE sale AS SELECT 1 AS id, 1 AS customer");
        assertThat(run(count, 10)).containsExactly("1");
    }

    @Test
    void anotherSessionKeepsItsTimeZoneAndItsSnapshot() {
        SqlStatement query = planned(
                "SELECT hour(TIMESTAMPTZ '2024-01-01 12:00:00+00') - hour(TIMESTAMPTZ '2024-07-01 12:00:00+00'), name"
                        + " FROM customer WHERE id = ?");
        session.execute("SET time_zone = 'UTC'");
        warmUp(query);
        try (Session other = database.openSession()) {
            other.execute("SET time_zone = 'Europe/Paris'");
            other.execute("BEGIN");
            other.execute("UPDATE customer SET name = 'new'");
            assertThat(Sql.rows(other.execute(query, List.of(2), new StatementControl())))
                    .containsExactly("-1 | new");
            assertThat(run(query, 2)).containsExactly("0 | c2");
        }
    }

    @Test
    void anIndexIsStillUsed() {
        session.execute(
                "CREATE TABLE item (id BIGINT PRIMARY KEY, n BIGINT) AS SELECT range, -range FROM range(200000)");
        SqlStatement lookup = planned("SELECT n FROM item WHERE id = ?");

        assertThat(run(lookup, 123_456)).containsExactly("-123456");
        assertThat(run(planned("SELECT n FROM item WHERE id = ? OR id = 5"), 5)).containsExactly("-5");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT now() FROM sale WHERE id = ?",
                "SELECT count(*) FROM range(1000000) WHERE range > ?",
                "SELECT name FROM sale s LEFT JOIN customer c ON s.customer = c.id AND s.id > ? WHERE s.id = 9"
            })
    void someQueriesArePlannedEachTime(String sql) {
        SqlStatement query = SqlStatement.parse(sql);
        for (int value = 0; value < 4; value++) {
            assertThat(run(query, value)).hasSize(1);
            assertThat(query.planCache().hasPlan()).isFalse();
        }
    }

    private SqlStatement planned(String sql) {
        SqlStatement statement = SqlStatement.parse(sql);
        warmUp(statement);
        return statement;
    }

    private void warmUp(SqlStatement statement) {
        for (int value = 0; value < 3 || !statement.planCache().hasPlan(); value++) {
            assertThat(value).isLessThan(MAX_EXECUTIONS);
            run(statement, value);
        }
    }

    private List<String> run(SqlStatement statement, Object... parameters) {
        return Sql.rows(session.execute(statement, Arrays.asList(parameters), new StatementControl()));
    }
}
