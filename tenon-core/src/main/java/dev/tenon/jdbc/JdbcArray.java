package dev.tenon.jdbc;

import java.sql.Array;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** A list as a JDBC array. It holds its elements, so it outlives its row. */
final class JdbcArray implements Array {
    private final Connection connection;
    private final String baseTypeName;
    private final int baseType;
    private final Object[] elements;

    /** The elements as parameters. Those of a result keep their type there, and digits that JDBC's classes drop. */
    private final List<?> parameters;

    JdbcArray(Connection connection, String baseTypeName, int baseType, Object[] elements, List<?> parameters) {
        this.connection = connection;
        this.baseTypeName = baseTypeName;
        this.baseType = baseType;
        this.elements = elements;
        this.parameters = parameters;
    }

    List<?> parameters() {
        return parameters;
    }

    @Override
    public String getBaseTypeName() {
        return baseTypeName;
    }

    @Override
    public int getBaseType() {
        return baseType;
    }

    /** An array of the elements' class, so that it can be cast to {@code String[]} and the like. */
    @Override
    public Object getArray() {
        return elements.clone();
    }

    @Override
    public Object getArray(long index, int count) throws SQLException {
        return slice(Arrays.asList(elements), index, count).toArray(Arrays.copyOf(elements, 0));
    }

    @Override
    public ResultSet getResultSet() throws SQLException {
        return getResultSet(1, elements.length);
    }

    @Override
    public ResultSet getResultSet(long index, int count) throws SQLException {
        List<?> wanted = slice(parameters, index, count);
        PreparedStatement statement = connection.prepareStatement(
                "SELECT n + ? AS \"INDEX\", element AS \"VALUE\" FROM UNNEST(?) WITH ORDINALITY AS t (element, n) ORDER BY n");
        statement.setLong(1, index - 1);
        statement.setObject(2, wanted);
        statement.closeOnCompletion();
        return statement.executeQuery();
    }

    @Override
    public Object getArray(Map<String, Class<?>> types) throws SQLException {
        throw typeMap();
    }

    @Override
    public Object getArray(long index, int count, Map<String, Class<?>> types) throws SQLException {
        throw typeMap();
    }

    @Override
    public ResultSet getResultSet(Map<String, Class<?>> types) throws SQLException {
        throw typeMap();
    }

    @Override
    public ResultSet getResultSet(long index, int count, Map<String, Class<?>> types) throws SQLException {
        throw typeMap();
    }

    @Override
    public void free() {
        // It holds nothing but heap memory.
    }

    @Override
    public String toString() {
        return Arrays.toString(elements);
    }

    private static List<?> slice(List<?> all, long index, int count) throws SQLException {
        int first = (int) Math.min(
                SqlExceptions.requireNotNegative(index - 1, "The number of elements before the first"), all.size());
        return all.subList(
                first, (int) Math.min(first + SqlExceptions.requireNotNegative(count, "A count"), all.size()));
    }

    private static SQLException typeMap() {
        return SqlExceptions.unsupported("A type map");
    }
}
