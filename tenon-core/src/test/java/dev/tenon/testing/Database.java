package dev.tenon.testing;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;

/**
 * A private database, Tenon's or DuckDB's, whose results are lines of text: values as {@code CAST(x AS VARCHAR)} prints
 * them, separated by {@code " | "}, with {@code NULL} and {@code (empty)} spelled out.
 */
public final class Database implements AutoCloseable {
    /** Turns a deadlock into a failure that names its statement. No test comes near it. */
    private static final int HANG_SECONDS = 120;

    private final Connection connection;
    private final UnaryOperator<String> withTextResults;

    private Database(String url, UnaryOperator<String> withTextResults) throws SQLException {
        this.connection = DriverManager.getConnection(url);
        this.withTextResults = withTextResults;
    }

    /** Tenon under the given settings; or, with {@code -Dengine=duckdb}, DuckDB, to check a test itself. */
    public static Database underTest(Variant variant) throws SQLException {
        if ("duckdb".equals(System.getProperty("engine"))) {
            return duckDb();
        }
        Database tenon = new Database("jdbc:tenon:", UnaryOperator.identity());
        for (String statement : variant.statements()) {
            tenon.execute(statement);
        }
        return tenon;
    }

    /** DuckDB's driver prints some types in Java's way, so the engine is asked for the text. */
    public static Database duckDb() throws SQLException {
        Database duckDb = new Database("jdbc:duckdb:", sql -> "SELECT COLUMNS(*)::VARCHAR FROM (" + sql + "\n)");
        duckDb.execute("SET threads = 1");
        return duckDb;
    }

    /** Runs a statement to its end; the rows of a query are read and dropped. */
    public void execute(String sql) throws SQLException {
        run(sql);
    }

    public List<String> query(String sql) throws SQLException {
        return run(withTextResults.apply(sql));
    }

    /** Prepares the query once, and gives its rows for each list of parameters. */
    public List<List<String>> queryEach(String sql, List<List<Integer>> parameters) throws SQLException {
        List<List<String>> results = new ArrayList<>();
        try (PreparedStatement statement = connection.prepareStatement(withTextResults.apply(sql))) {
            statement.setQueryTimeout(HANG_SECONDS);
            for (List<Integer> values : parameters) {
                for (int index = 0; index < values.size(); index++) {
                    statement.setInt(index + 1, values.get(index));
                }
                results.add(lines(statement.executeQuery()));
            }
        }
        return results;
    }

    private List<String> run(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setQueryTimeout(HANG_SECONDS);
            return statement.execute(sql) ? lines(statement.getResultSet()) : List.of();
        }
    }

    private static List<String> lines(ResultSet rows) throws SQLException {
        int columnCount = rows.getMetaData().getColumnCount();
        List<String> lines = new ArrayList<>();
        while (rows.next()) {
            StringJoiner line = new StringJoiner(" | ");
            for (int column = 1; column <= columnCount; column++) {
                String value = rows.getString(column);
                line.add(value == null ? "NULL" : value.isEmpty() ? "(empty)" : value);
            }
            lines.add(line.toString());
        }
        return lines;
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
