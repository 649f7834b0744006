package dev.tenon.jdbc;

import java.sql.ParameterMetaData;
import java.sql.SQLException;
import java.sql.Types;

/** Parameter metadata. Only the count is known, because a parameter takes the type of the value that is bound to it. */
final class JdbcParameterMetaData extends SelfWrapper implements ParameterMetaData {
    private final int count;

    JdbcParameterMetaData(int count) {
        this.count = count;
    }

    @Override
    public int getParameterCount() {
        return count;
    }

    @Override
    public int isNullable(int parameter) throws SQLException {
        return forParameter(parameter, parameterNullableUnknown);
    }

    @Override
    public boolean isSigned(int parameter) throws SQLException {
        return forParameter(parameter, true);
    }

    @Override
    public int getPrecision(int parameter) throws SQLException {
        return forParameter(parameter, 0);
    }

    @Override
    public int getScale(int parameter) throws SQLException {
        return forParameter(parameter, 0);
    }

    @Override
    public int getParameterType(int parameter) throws SQLException {
        return forParameter(parameter, Types.OTHER);
    }

    @Override
    public String getParameterTypeName(int parameter) throws SQLException {
        return forParameter(parameter, "UNKNOWN");
    }

    @Override
    public String getParameterClassName(int parameter) throws SQLException {
        return forParameter(parameter, Object.class.getName());
    }

    @Override
    public int getParameterMode(int parameter) throws SQLException {
        return forParameter(parameter, parameterModeIn);
    }

    private <T> T forParameter(int parameter, T value) throws SQLException {
        SqlExceptions.index(parameter, count, "parameter");
        return value;
    }
}
