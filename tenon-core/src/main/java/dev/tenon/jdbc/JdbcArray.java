package dev.tenon.jdbc;

import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.Connection;
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A list as a JDBC array. It holds its elements, so it outlives its row. */
final class JdbcArray implements Array {
    private final Connection connection;
    private final String baseTypeName;
    private final int baseType;
    private final List<?> elements;

    JdbcArray(Connection connection, String baseTypeName, int baseType, List<?> elements) {
        this.connection = connection;
        this.baseTypeName = baseTypeName;
        this.baseType = baseType;
        this.elements = elements;
    }

    @Override
    public String getBaseTypeName() {
        return baseTypeName;
    }

    @Override
    public int getBaseType() {
        return baseType;
    }
    /** An array of the elements' own class if they have one, so that it can be cast to {@code String[]} and the like. */
    @Override
    public Object getArray() {
        return toArray(elements);
    }

    @Override
    public Object getArray(long index, int count) throws SQLException {
        return toArray(slice(index, count));
    }

    @Override
    public ResultSet getResultSet() throws SQLException {
        return getResultSet(1, elements.size());
    }

    @Override
    public ResultSet getResultSet(long index, int count) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(
                "SELECT n + ? AS \"INDEX\", element AS \"VALUE\" FROM UNNEST(?) WITH ORDINALITY AS t (element, n) ORDER BY n");
        statement.setLong(1, index - 1);
        statement.setObject(2, slice(index, count));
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
        return elements.toString();
    }

    private Object[] toArray(List<?> values) {
        Class<?> common = elements.stream()
                .filter(Objects::nonNull)
                .<Class<?>>map(Object::getClass)
                .reduce((a, b) -> a == b ? a : Object.class)
                .orElseGet(this::classOfNoElements);
        return values.toArray((Object[]) java.lang.reflect.Array.newInstance(
                Modifier.isPublic(common.getModifiers()) ? common : Object.class, 0));
    }

    private Class<?> classOfNoElements() {
        return switch (baseType) {
            case Types.VARCHAR -> String.class;
            case Types.TINYINT, Types.SMALLINT, Types.INTEGER -> Integer.class;
            case Types.BIGINT -> Long.class;
            case Types.DOUBLE -> Double.class;
            case Types.REAL -> Float.class;
            case Types.DECIMAL -> BigDecimal.class;
            case Types.BOOLEAN -> Boolean.class;
            case Types.DATE -> Date.class;
            case Types.TIME -> Time.class;
            case Types.TIMESTAMP -> Timestamp.class;
            default -> Object.class;
        };
    }

    private List<?> slice(long index, int count) throws SQLException {
        int first = (int) Math.min(
                SqlExceptions.requireNotNegative(index - 1, "The number of elements before the first"),
                elements.size());
        return elements.subList(
                first, (int) Math.min(first + SqlExceptions.requireNotNegative(count, "A count"), elements.size()));
    }

    private static SQLException typeMap() {
        return SqlExceptions.unsupported("A type map");
    }
}
