package dev.tenon.jdbc;

import java.sql.SQLException;
import java.sql.Struct;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A struct as JDBC has it: the values of its fields, in order. */
final class JdbcStruct implements Struct {
    private final String typeName;
    private final List<?> attributes;

    /** A result's struct as a parameter of its own type; null if a program made it. */
    private final @Nullable Object typed;

    JdbcStruct(String typeName, List<?> attributes, @Nullable Object typed) {
        this.typeName = typeName;
        this.attributes = attributes;
        this.typed = typed;
    }

    @Nullable
    Object typed() {
        return typed;
    }

    @Override
    public String getSQLTypeName() {
        return typeName;
    }

    @Override
    public Object[] getAttributes() {
        return attributes.toArray();
    }

    @Override
    public Object[] getAttributes(Map<String, Class<?>> types) throws SQLException {
        throw SqlExceptions.unsupported("A type map");
    }

    @Override
    public String toString() {
        return attributes.toString();
    }
}
