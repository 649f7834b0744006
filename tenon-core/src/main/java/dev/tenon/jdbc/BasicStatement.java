package dev.tenon.jdbc;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;

/**
 * The stateless methods of a statement: constant answers, unsupported features, and the {@code int} forms of counts.
 */
abstract class BasicStatement extends SelfWrapper implements Statement {
    @Override
    public int getResultSetType() {
        return ResultSet.TYPE_FORWARD_ONLY;
    }

    @Override
    public int getResultSetConcurrency() {
        return ResultSet.CONCUR_READ_ONLY;
    }

    @Override
    public int getResultSetHoldability() {
        return ResultSet.HOLD_CURSORS_OVER_COMMIT;
    }

    @Override
    public int getFetchDirection() {
        return ResultSet.FETCH_FORWARD;
    }

    @Override
    public void setFetchDirection(int direction) throws SQLException {
        SqlExceptions.requireSupported(
                direction == ResultSet.FETCH_FORWARD, "A fetch direction other than FETCH_FORWARD");
    }

    @Override
    public int getMaxFieldSize() {
        return 0;
    }

    @Override
    public void setMaxFieldSize(int bytes) throws SQLException {
        SqlExceptions.requireSupported(bytes == 0, "A maximum field size");
    }

    /** Ignored, since tools call it routinely. JDBC escape syntax is a syntax error either way. */
    @Override
    public void setEscapeProcessing(boolean enable) {}

    @Override
    public boolean isPoolable() {
        return false;
    }

    /** Ignored: the driver has no statement pool. */
    @Override
    public void setPoolable(boolean poolable) {}

    @Override
    public void setCursorName(String name) throws SQLException {
        throw SqlExceptions.unsupported("setCursorName");
    }

    @Override
    public ResultSet getGeneratedKeys() throws SQLException {
        throw SqlExceptions.unsupported("getGeneratedKeys");
    }

    @Override
    public boolean execute(String sql, int generatedKeys) throws SQLException {
        SqlExceptions.requireSupported(generatedKeys == NO_GENERATED_KEYS, "Returning generated keys");
        return execute(sql);
    }

    @Override
    public boolean execute(String sql, int[] keyColumns) throws SQLException {
        throw SqlExceptions.unsupported("Returning generated keys");
    }

    @Override
    public boolean execute(String sql, String[] keyColumns) throws SQLException {
        throw SqlExceptions.unsupported("Returning generated keys");
    }

    @Override
    public int executeUpdate(String sql, int generatedKeys) throws SQLException {
        SqlExceptions.requireSupported(generatedKeys == NO_GENERATED_KEYS, "Returning generated keys");
        return executeUpdate(sql);
    }

    @Override
    public int executeUpdate(String sql, int[] keyColumns) throws SQLException {
        throw SqlExceptions.unsupported("Returning generated keys");
    }

    @Override
    public int executeUpdate(String sql, String[] keyColumns) throws SQLException {
        throw SqlExceptions.unsupported("Returning generated keys");
    }

    @Override
    public long executeLargeUpdate(String sql, int generatedKeys) throws SQLException {
        SqlExceptions.requireSupported(generatedKeys == NO_GENERATED_KEYS, "Returning generated keys");
        return executeLargeUpdate(sql);
    }

    @Override
    public int executeUpdate(String sql) throws SQLException {
        return narrow(executeLargeUpdate(sql));
    }

    @Override
    public int getUpdateCount() throws SQLException {
        return narrow(getLargeUpdateCount());
    }

    @Override
    public int[] executeBatch() throws SQLException {
        return Arrays.stream(executeLargeBatch())
                .mapToInt(BasicStatement::narrow)
                .toArray();
    }

    @Override
    public int getMaxRows() throws SQLException {
        return narrow(getLargeMaxRows());
    }

    @Override
    public void setMaxRows(int rows) throws SQLException {
        setLargeMaxRows(rows);
    }

    @Override
    public boolean getMoreResults(int current) throws SQLException {
        SqlExceptions.requireSupported(current != KEEP_CURRENT_RESULT, "Keeping several results open");
        return getMoreResults();
    }

    static int narrow(long count) {
        return (int) Math.min(count, Integer.MAX_VALUE);
    }
}
