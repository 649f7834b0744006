package dev.tenon.jdbc;

import java.sql.Array;
import java.sql.Blob;
import java.sql.CallableStatement;
import java.sql.Clob;
import java.sql.Connection;
import java.sql.JDBCType;
import java.sql.NClob;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLClientInfoException;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.SQLXML;
import java.sql.Savepoint;
import java.sql.Struct;
import java.util.Arrays;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The stateless methods of a connection. Isolation is always serializable; savepoints, catalogs and procedures are
 * unsupported.
 */
abstract class BasicConnection extends SelfWrapper implements Connection {
    @Override
    public int getTransactionIsolation() {
        return TRANSACTION_SERIALIZABLE;
    }

    /** JDBC lets a driver give a stricter level than is asked for. */
    @Override
    public void setTransactionIsolation(int level) throws SQLException {
        SqlExceptions.requireSupported(level != TRANSACTION_NONE, "A connection without transactions");
    }

    @Override
    public int getHoldability() {
        return ResultSet.HOLD_CURSORS_OVER_COMMIT;
    }

    @Override
    public void setHoldability(int holdability) throws SQLException {
        SqlExceptions.requireSupported(holdability == getHoldability(), "Closing results at commit");
    }

    @Override
    public @Nullable String getCatalog() {
        return null;
    }

    /** JDBC asks a driver without catalogs to ignore this. */
    @Override
    public void setCatalog(String catalog) {}

    @Override
    public String nativeSQL(String sql) {
        return sql;
    }

    @Override
    public Map<String, Class<?>> getTypeMap() {
        return Map.of();
    }

    @Override
    public int getNetworkTimeout() {
        return 0;
    }

    @Override
    public @Nullable SQLWarning getWarnings() {
        return null;
    }

    @Override
    public void clearWarnings() {}

    @Override
    public @Nullable String getClientInfo(String name) {
        return null;
    }

    @Override
    public Properties getClientInfo() {
        return new Properties();
    }

    @Override
    public void setClientInfo(String name, String value) throws SQLClientInfoException {
        throw new SQLClientInfoException("setClientInfo is not supported", Map.of());
    }

    @Override
    public void setClientInfo(Properties properties) throws SQLClientInfoException {
        throw new SQLClientInfoException("setClientInfo is not supported", Map.of());
    }

    @Override
    public CallableStatement prepareCall(String sql) throws SQLException {
        throw SqlExceptions.unsupported("prepareCall");
    }

    @Override
    public CallableStatement prepareCall(String sql, int type, int concurrency) throws SQLException {
        throw SqlExceptions.unsupported("prepareCall");
    }

    @Override
    public CallableStatement prepareCall(String sql, int type, int concurrency, int holdability) throws SQLException {
        throw SqlExceptions.unsupported("prepareCall");
    }

    @Override
    public PreparedStatement prepareStatement(String sql, int[] keyColumns) throws SQLException {
        throw SqlExceptions.unsupported("Returning generated keys");
    }

    @Override
    public PreparedStatement prepareStatement(String sql, String[] keyColumns) throws SQLException {
        throw SqlExceptions.unsupported("Returning generated keys");
    }

    @Override
    public Savepoint setSavepoint() throws SQLException {
        throw SqlExceptions.unsupported("setSavepoint");
    }

    @Override
    public Savepoint setSavepoint(String name) throws SQLException {
        throw SqlExceptions.unsupported("setSavepoint");
    }

    @Override
    public void rollback(Savepoint savepoint) throws SQLException {
        throw SqlExceptions.unsupported("rollback");
    }

    @Override
    public void releaseSavepoint(Savepoint savepoint) throws SQLException {
        throw SqlExceptions.unsupported("releaseSavepoint");
    }

    @Override
    public Clob createClob() throws SQLException {
        throw SqlExceptions.unsupported("createClob");
    }

    @Override
    public Blob createBlob() throws SQLException {
        throw SqlExceptions.unsupported("createBlob");
    }

    @Override
    public NClob createNClob() throws SQLException {
        throw SqlExceptions.unsupported("createNClob");
    }

    @Override
    public SQLXML createSQLXML() throws SQLException {
        throw SqlExceptions.unsupported("createSQLXML");
    }

    @Override
    public Array createArrayOf(String type, Object[] elements) throws SQLException {
        int code = Stream.of(JDBCType.values())
                .filter(known -> known.getName().equalsIgnoreCase(type))
                .findFirst()
                .orElse(JDBCType.OTHER)
                .getVendorTypeNumber();
        Object[] copy = elements.clone();
        return new JdbcArray(this, type, code, copy, Arrays.asList(copy));
    }

    @Override
    public Struct createStruct(String type, Object[] attributes) throws SQLException {
        return new JdbcStruct(type, Arrays.asList(attributes.clone()), null);
    }

    @Override
    public void setTypeMap(Map<String, Class<?>> types) throws SQLException {
        throw SqlExceptions.unsupported("setTypeMap");
    }

    @Override
    public void setNetworkTimeout(Executor executor, int milliseconds) throws SQLException {
        throw SqlExceptions.unsupported("setNetworkTimeout");
    }
}
