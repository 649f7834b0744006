package dev.tenon.jdbc;

import dev.tenon.session.ColumnInfo;
import java.sql.JDBCType;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;

/** The names and types of a result's columns. The source table of a column is not reported. */
final class JdbcResultSetMetaData extends SelfWrapper implements ResultSetMetaData {
    /** The characters of a number besides its digits: a sign, a leading zero and a point. */
    private static final int NUMBER_PUNCTUATION = 3;
    /** The length of the longest double, such as {@code -1.2345678901234567e-308}. */
    private static final int FLOATING_POINT_WIDTH = 24;

    private final List<ColumnInfo> columns;

    JdbcResultSetMetaData(List<ColumnInfo> columns) {
        this.columns = columns;
    }

    @Override
    public int getColumnCount() {
        return columns.size();
    }

    @Override
    public String getColumnLabel(int column) throws SQLException {
        return at(column).name();
    }

    @Override
    public String getColumnName(int column) throws SQLException {
        return at(column).name();
    }

    @Override
    public int getColumnType(int column) throws SQLException {
        return at(column).jdbcType().getVendorTypeNumber();
    }

    @Override
    public String getColumnTypeName(int column) throws SQLException {
        return at(column).typeName();
    }

    @Override
    public String getColumnClassName(int column) throws SQLException {
        return JdbcTypes.resultClass(at(column)).getName();
    }

    @Override
    public int getPrecision(int column) throws SQLException {
        return at(column).precision();
    }

    @Override
    public int getScale(int column) throws SQLException {
        return at(column).scale();
    }

    @Override
    public int getColumnDisplaySize(int column) throws SQLException {
        ColumnInfo info = at(column);
        return switch (info.jdbcType()) {
            case BOOLEAN -> "false".length();
            case REAL, DOUBLE -> FLOATING_POINT_WIDTH;
            default -> info.precision() + (JdbcTypes.isNumber(info) ? NUMBER_PUNCTUATION : 0);
        };
    }

    @Override
    public int isNullable(int column) throws SQLException {
        return at(column).nullable() ? columnNullable : columnNoNulls;
    }

    @Override
    public boolean isSigned(int column) throws SQLException {
        return JdbcTypes.isNumber(at(column));
    }

    @Override
    public boolean isCaseSensitive(int column) throws SQLException {
        return at(column).jdbcType() == JDBCType.VARCHAR;
    }

    @Override
    public boolean isSearchable(int column) {
        return true;
    }

    @Override
    public boolean isAutoIncrement(int column) {
        return false;
    }

    @Override
    public boolean isCurrency(int column) {
        return false;
    }

    @Override
    public boolean isReadOnly(int column) {
        return true;
    }

    @Override
    public boolean isWritable(int column) {
        return false;
    }

    @Override
    public boolean isDefinitelyWritable(int column) {
        return false;
    }

    @Override
    public String getTableName(int column) {
        return "";
    }

    @Override
    public String getSchemaName(int column) {
        return "";
    }

    @Override
    public String getCatalogName(int column) {
        return "";
    }

    private ColumnInfo at(int column) throws SQLException {
        return columns.get(SqlExceptions.index(column, columns.size(), "column"));
    }
}
