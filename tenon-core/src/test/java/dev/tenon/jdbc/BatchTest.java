package dev.tenon.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.sql.BatchUpdateException;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.LocalDateTime;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BatchTest extends ConnectedTest {
    @Test
    void valuesConvertAsTheyWouldOneByOne() throws SQLException {
        String columns = " (n INT, price DECIMAL(5, 2), name VARCHAR, day DATE, fixed VARCHAR, other INT DEFAULT 7)";
        statement.execute("CREATE TABLE together" + columns + "; CREATE TABLE apart" + columns);
        String insert = "INSERT INTO %s (fixed, day, name, price, n) VALUES ('x', ?, ?, ?, ?)";
        PreparedStatement together = connection.prepareStatement(insert.formatted("together"));
        PreparedStatement apart = connection.prepareStatement(insert.formatted("apart"));
        for (Object[] row : new Object[][] {
            {"2024-02-29", 1, 1.005, "12"},
            {LocalDateTime.of(2024, 1, 1, 5, 0), 1.5f, new BigDecimal("1.005"), 2.5},
            {null, true, 3, 4L}
        }) {
            for (int index = 0; index < row.length; index++) {
                together.setObject(index + 1, row[index]);
                apart.setObject(index + 1, row[index]);
            }
            together.addBatch();
            apart.executeUpdate();
        }

        assertThat(together.executeBatch()).containsExactly(1, 1, 1);
        assertThat(rows("FROM together")).hasSize(3).isEqualTo(rows("FROM apart"));
    }

    @ParameterizedTest
    @CsvSource({"17, 23505", "seventeen, 22018", ", 23502"})
    void aBadRowStopsTheBatchJustBeforeIt(String bad, String state) throws SQLException {
        statement.execute("CREATE TABLE t (id INT PRIMARY KEY)");
        PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?)");
        for (int id = 0; id < 5000; id++) {
            insert.setObject(1, id == 3333 ? bad : (Object) id);
            insert.addBatch();
        }

        assertThatThrownBy(insert::executeBatch).isInstanceOfSatisfying(BatchUpdateException.class, failure -> {
            assertThat(failure.getSQLState()).isEqualTo(state);
            assertThat(failure.getUpdateCounts()).hasSize(3333).containsOnly(1);
        });
        assertThat(rows("SELECT count(*) || ' to ' || max(id) FROM t")).containsExactly("3333 to 3332");
    }

    @Test
    void aRowThatReadsTheTableSeesThoseBeforeIt() throws SQLException {
        statement.execute("CREATE TABLE t (id BIGINT, seen BIGINT)");
        PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?, (SELECT count(*) FROM t))");
        for (int id = 0; id < 3; id++) {
            insert.setInt(1, id);
            insert.addBatch();
        }
        insert.executeBatch();

        assertThat(rows("SELECT seen FROM t ORDER BY id")).containsExactly("0", "1", "2");
    }

    @Test
    void aKeyAtTheEndOfTheOldOnesIsStillChecked() throws SQLException {
        statement.execute(
                "CREATE TABLE t (a INT, b VARCHAR, PRIMARY KEY (a, b)); INSERT INTO t VALUES (1, 'x'), (2, 'x')");
        statement.execute("INSERT INTO t VALUES (2, 'y'), (3, 'x'); INSERT INTO t VALUES (4, 'x')");

        assertFails(() -> statement.execute("INSERT INTO t VALUES (4, 'x'), (5, 'x')"), "23505", "4");
        assertFails(() -> statement.execute("INSERT INTO t VALUES (6, 'x'), (6, 'x')"), "23505", "6");
    }

    @Test
    void aBatchLargerThanTheMemoryLimitSpills() throws SQLException {
        statement.execute("SET memory_limit = '4MB'; CREATE TABLE t (id INT, size BIGINT, at TIMESTAMP)");
        PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?, ?, ?)");
        String padding = " ".repeat(10_000);
        long mostReserved = 0;
        for (int id = 0; id < 1000; id++) {
            insert.setInt(1, id);
            insert.setObject(2, new StringBuilder(padding).append(id));
            insert.setTimestamp(3, id % 2 == 0 ? Timestamp.valueOf("2024-01-02 03:04:05") : null);
            insert.addBatch();
            mostReserved = Math.max(mostReserved, database.reservedBytes());
        }
        assertThat(mostReserved).isBetween(1L << 20, 4L << 20);
        assertThat(rows("SELECT count(DISTINCT range) FROM range(50000)")).containsExactly("50000");
        assertThat(insert.executeBatch()).hasSize(1000).containsOnly(1);
        assertThat(rows("SELECT count_if(id = size), count(at), max(at) FROM t"))
                .containsExactly("1000|500|2024-01-02 03:04:05");
    }

    @Test
    void aBatchThatNeverRunsReleasesItsMemory() throws SQLException {
        String sql = "SET threads = 1 -- " + "x".repeat(200_000);
        statement.addBatch(sql);
        statement.addBatch(sql);
        assertThat(database.reservedBytes()).isPositive();
        statement.clearBatch();
        assertThat(database.reservedBytes()).isZero();
        statement.addBatch(sql);
        statement.addBatch(sql);
        connection.close();
        assertThat(database.reservedBytes()).isZero();
    }
}
