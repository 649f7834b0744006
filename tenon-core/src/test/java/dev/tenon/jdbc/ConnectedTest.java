package dev.tenon.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.session.Database;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Gives each test a fresh connection, and checks that closing it frees all memory. */
abstract class ConnectedTest {
    /** More rows than any test could wait for. */
    static final String ENDLESS_ROWS = "SELECT range FROM range(100000000000)";
    /** Gives its only row after more work than any test could wait for. */
    static final String ENDLESS_WORK =
            "SELECT count(*) FROM range(10000000) a JOIN range(100000) b ON a.range * b.range < 0";

    Connection connection;
    Statement statement;
    Database database;

    @BeforeEach
    void connect() throws SQLException {
        connection = DriverManager.getConnection("jdbc:tenon:?time_zone=UTC");
        statement = connection.createStatement();
        database = connection.unwrap(Database.class);
    }

    @AfterEach
    void disconnect() throws SQLException {
        connection.close();
        assertThat(database.reservedBytes()).isZero();
    }

    List<String> rows(String sql) throws SQLException {
        return rows(statement.executeQuery(sql));
    }

    ResultSet firstRow(String sql) throws SQLException {
        ResultSet result = statement.executeQuery(sql);
        assertThat(result.next()).isTrue();
        return result;
    }

    /** Reads and closes a result: the named columns, or else all. */
    static List<String> rows(ResultSet result, String... labels) throws SQLException {
        List<String> rows = new ArrayList<>();
        try (result) {
            int count = labels.length > 0 ? labels.length : result.getMetaData().getColumnCount();
            while (result.next()) {
                List<String> values = new ArrayList<>();
                for (int column = 0; column < count; column++) {
                    values.add(labels.length > 0 ? result.getString(labels[column]) : result.getString(column + 1));
                }
                rows.add(String.join("|", values));
            }
        }
        return rows;
    }

    static void assertFails(ThrowingCallable call, String sqlState, String message) {
        assertThatThrownBy(call)
                .hasMessageContaining(message)
                .isInstanceOfSatisfying(
                        SQLException.class,
                        failure -> assertThat(failure.getSQLState()).isEqualTo(sqlState));
    }
}
