package dev.tenon.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.BatchUpdateException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StatementTest extends ConnectedTest {
    @Test
    void givesTheResultsOfSeveralStatementsInOrder() throws SQLException {
        assertThat(
                        statement.execute(
                                "CREATE TABLE t (a INT); INSERT INTO t VALUES (1), (2); SELECT sum(a) FROM t; DROP TABLE t; SELECT ';'"))
                .isFalse();
        assertThat(statement.getUpdateCount()).isZero();
        assertThat(statement.getMoreResults()).isFalse();
        assertThat(statement.getUpdateCount()).isEqualTo(2);
        assertThat(statement.getMoreResults()).isTrue();
        assertThat(rows(statement.getResultSet())).containsExactly("3");
        assertThat(statement.getMoreResults()).isFalse();
        assertThat(statement.getMoreResults()).isTrue();
        assertThat(rows(statement.getResultSet())).containsExactly(";");
        assertThat(statement.getMoreResults()).isFalse();
        assertThat(statement.getUpdateCount()).isEqualTo(-1);
    }

    @Test
    void runsNothingOfATextThatDoesNotParseOrSuitTheCall() throws SQLException {
        assertFails(() -> statement.execute("CREATE TABLE t (a INT);\nSELEC 1"), "42601", "LINE 2: SELEC 1");
        assertFails(() -> statement.executeQuery("CREATE TABLE t (a INT)"), "HY010", "executeQuery");
        assertFails(() -> statement.executeUpdate("CREATE TABLE t (a INT); SELECT 1"), "HY010", "returns rows");
        assertThat(rows("SHOW TABLES")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SELECT FROM WHERE                  | 42601 | java.sql.SQLSyntaxErrorException
            SELECT * FROM nowhere              | 42P01 | java.sql.SQLSyntaxErrorException
            SELECT CAST('x' AS INTEGER)        | 22018 | java.sql.SQLDataException
            SELECT 2147483647 + 1              | 22003 | java.sql.SQLDataException
            INSERT INTO t VALUES (1), (NULL)   | 23502 | java.sql.SQLIntegrityConstraintViolationException
            SELECT * FROM 'no/such.parquet'    | 58P01 | java.sql.SQLException
            """)
    void anErrorHasItsStateAndClassAndChangesNothing(String sql, String sqlState, Class<?> type) throws SQLException {
        statement.execute("CREATE TABLE t (a INT NOT NULL)");
        SQLException failure = catchThrowableOfType(SQLException.class, () -> statement.execute(sql));
        assertThat(failure.getClass()).isEqualTo(type);
        assertThat(failure.getSQLState()).isEqualTo(sqlState);
        assertThat(rows("SELECT count(*) FROM t")).containsExactly("0");
    }

    @Test
    void anUnreadResultHoldsBackOnlyItself() throws SQLException {
        statement.execute("SET memory_limit = '32MB'");
        try (ResultSet endless = connection.createStatement().executeQuery(ENDLESS_ROWS)) {
            assertThat(rows("SELECT sum(range) FROM range(1000000)")).containsExactly("499999500000");
            for (long expected = 0; expected < 10_000; expected++) {
                assertThat(endless.next()).isTrue();
                assertThat(endless.getLong(1)).isEqualTo(expected);
            }
        }
        assertThat(database.reservedBytes()).isZero();
    }

    @Test
    void anErrorAmidTheRowsNeverLooksLikeTheirEnd() throws SQLException {
        ResultSet result = firstRow("SELECT CAST(range * 2000 AS INTEGER) FROM range(100000000)");
        assertFails(() -> drain(result), "22003", "INTEGER");
        assertFails(result::next, "22003", "INTEGER");
        assertThat(database.reservedBytes()).isZero();
    }

    @Test
    void maxRowsEndsTheQuery() throws SQLException {
        statement.setMaxRows(3);
        assertThat(rows(ENDLESS_ROWS)).containsExactly("0", "1", "2");
    }

    @ParameterizedTest
    @ValueSource(strings = {ENDLESS_WORK, ENDLESS_ROWS})
    void timesOutWhileWorkingAndWhileStreaming(String sql) throws SQLException {
        statement.setQueryTimeout(1);
        assertThatThrownBy(() -> drain(statement.executeQuery(sql)))
                .isInstanceOf(SQLTimeoutException.class)
                .hasMessageContaining("timeout of 1 s");
        assertThat(database.reservedBytes()).isZero();
        statement.setQueryTimeout(0);
        assertThat(rows("SELECT 1")).containsExactly("1");
    }

    @Test
    void anotherThreadCancelsAndNothingChanges() throws Exception {
        ScheduledExecutorService canceller = Executors.newSingleThreadScheduledExecutor();
        // Cancels again and again, since a cancel before the statement starts does nothing.
        canceller.scheduleWithFixedDelay(this::cancel, 200, 200, TimeUnit.MILLISECONDS);
        assertFails(() -> statement.execute("CREATE TABLE t AS " + ENDLESS_WORK), "57014", "cancelled");
        canceller.shutdown();
        assertThat(canceller.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
        assertThat(database.reservedBytes()).isZero();
        assertThat(rows("SHOW TABLES")).isEmpty();
    }

    @Test
    void theMemoryLimitEndsAStatementThatCannotSpillAndLeavesNothingReserved() throws SQLException {
        statement.execute("SET memory_limit = '4MB'");
        assertFails(() -> statement.execute(ENDLESS_ROWS + "; SELECT 1"), "53200", "memory_limit of 4MB");
        assertThat(database.reservedBytes()).isZero();
        assertThat(rows("SELECT count(*) FROM range(500000) a JOIN range(500000) b USING (range)"))
                .containsExactly("500000");
        assertThat(database.reservedBytes()).isZero();
    }

    @Test
    void aBatchStopsAtItsFirstFailure() throws SQLException {
        statement.addBatch("CREATE TABLE t (a INT NOT NULL)");
        statement.addBatch("INSERT INTO t VALUES (1), (2)");
        statement.addBatch("INSERT INTO t VALUES (NULL)");
        statement.addBatch("INSERT INTO t VALUES (3)");
        assertThat(catchThrowableOfType(BatchUpdateException.class, statement::executeBatch)
                        .getUpdateCounts())
                .containsExactly(0, 2);
        assertThat(statement.executeBatch()).isEmpty();
        assertThat(rows("SELECT a FROM t ORDER BY a")).containsExactly("1", "2");
    }

    @Test
    void runningAgainClosesTheResultButNotAStatementThatClosesOnCompletion() throws SQLException {
        statement.closeOnCompletion();
        ResultSet first = firstRow("SELECT 1");
        ResultSet second = firstRow("SELECT 2");
        assertFails(first::next, "24000", "result is closed");
        second.close();
        assertThat(statement.isClosed()).isTrue();
    }

    private void cancel() {
        try {
            statement.cancel();
        } catch (SQLException failure) {
            throw new AssertionError(failure);
        }
    }

    private static void drain(ResultSet result) throws SQLException {
        while (result.next()) {
            result.getLong(1);
        }
    }

    @Test
    void warnsOfADoubtfulCellUntilTheNextStatement(@TempDir Path folder) throws IOException, SQLException {
        Path file = Files.writeString(folder.resolve("weights.csv"), "id;weight\n1;10\n2;tbd\n3;30\n4;40\n");

        assertThat(rows("SELECT count(weight) FROM '" + file + "'")).containsExactly("4");
        assertThat(statement.getWarnings().getMessage()).contains("weights.csv", "tbd");
        assertThat(rows("SELECT sum(weight) FROM read_csv('" + file + "', nullstr = 'tbd')"))
                .containsExactly("80");
        assertThat((Throwable) statement.getWarnings()).isNull();
        assertThat(rows("DESCRIBE '" + file + "'").get(0))
                .startsWith("id|BIGINT")
                .contains("delim = ';'");
    }
}
