package dev.tenon.jdbc;

import dev.tenon.session.ColumnInfo;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.Date;
import java.sql.JDBCType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Struct;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;

/** The mapping from JDBC types to Java classes. */
final class JdbcTypes {
    private JdbcTypes() {}

    /** The class of {@link ResultSet#getObject(int)}. */
    static Class<?> resultClass(ColumnInfo column) {
        return switch (column.jdbcType()) {
            case TINYINT, SMALLINT -> Integer.class;
            case ARRAY -> Array.class;
            case STRUCT -> Struct.class;
            case DATE -> Date.class;
            case TIME -> Time.class;
            case TIMESTAMP -> Timestamp.class;
            default -> column.javaClass();
        };
    }

    /** The Java class that a session takes for a parameter of a {@link Types} code. */
    static Class<?> parameterClass(int sqlType) throws SQLException {
        return switch (sqlType) {
            case Types.BIT, Types.BOOLEAN -> Boolean.class;
            case Types.TINYINT -> Byte.class;
            case Types.SMALLINT -> Short.class;
            case Types.INTEGER -> Integer.class;
            case Types.BIGINT -> Long.class;
            case Types.REAL -> Float.class;
            case Types.FLOAT, Types.DOUBLE -> Double.class;
            case Types.NUMERIC, Types.DECIMAL -> BigDecimal.class;
            case Types.CHAR, Types.VARCHAR, Types.LONGVARCHAR, Types.CLOB -> String.class;
            case Types.NCHAR, Types.NVARCHAR, Types.LONGNVARCHAR, Types.NCLOB -> String.class;
            case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> byte[].class;
            case Types.DATE -> LocalDate.class;
            case Types.TIME -> LocalTime.class;
            case Types.TIMESTAMP -> LocalDateTime.class;
            case Types.TIMESTAMP_WITH_TIMEZONE -> OffsetDateTime.class;
            default -> throw SqlExceptions.unsupported("A parameter of java.sql.Types number " + sqlType);
        };
    }

    static boolean isNumber(ColumnInfo column) {
        return Number.class.isAssignableFrom(column.javaClass());
    }

    /** The type's name without its precision and scale. */
    static String baseName(ColumnInfo column) {
        return column.jdbcType() == JDBCType.DECIMAL ? "DECIMAL" : column.typeName();
    }
}
