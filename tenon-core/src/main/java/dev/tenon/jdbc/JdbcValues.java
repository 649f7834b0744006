package dev.tenon.jdbc;

import dev.tenon.session.ColumnInfo;
import dev.tenon.type.RowValue;
import java.sql.Array;
import java.sql.Connection;
import java.sql.JDBCType;
import java.sql.SQLException;
import java.sql.Struct;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Converts between the nested values of a session and those of JDBC, with their members. */
final class JdbcValues {
    private JdbcValues() {}
    /** {@code value} is of the column's own Java class. */
    static @Nullable Object ofResult(ColumnInfo column, @Nullable Object value, Connection connection) {
        List<ColumnInfo> members = column.members();
        if (value instanceof Map<?, ?> map && column.jdbcType() != JDBCType.STRUCT) {
            Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
            map.forEach((key, each) ->
                    entries.put(ofResult(members.get(0), key, connection), ofResult(members.get(1), each, connection)));
            return entries;
        } else if (value != null && !members.isEmpty()) {
            boolean isStruct = column.jdbcType() == JDBCType.STRUCT;
            List<@Nullable Object> values = new ArrayList<>();
            (value instanceof Map<?, ?> fields ? fields.values() : (List<?>) value)
                    .forEach(each -> values.add(ofResult(members.get(isStruct ? values.size() : 0), each, connection)));
            return isStruct
                    ? new JdbcStruct(column.typeName(), values)
                    : new JdbcArray(
                            connection,
                            members.get(0).typeName(),
                            members.get(0).jdbcType().getVendorTypeNumber(),
                            values);
        } else if (value instanceof LocalDate date) {
            return LegacyTimes.toDate(date, null);
        } else if (value instanceof LocalTime time) {
            return LegacyTimes.toTime(time, null);
        } else if (value instanceof LocalDateTime time) {
            return LegacyTimes.toTimestamp(time, null);
        }
        return value instanceof Byte || value instanceof Short ? (Object) ((Number) value).intValue() : value;
    }
    /** A copy that the caller cannot change, in the classes that a session takes. */
    static @Nullable Object ofParameter(@Nullable Object value) throws SQLException {
        if (value instanceof Array array) {
            return ofParameter(
                    array.getArray() instanceof Object[] elements ? Arrays.asList(elements) : array.getArray());
        } else if (value instanceof Struct struct) {
            return new RowValue(ofParameters(Arrays.asList(struct.getAttributes())));
        } else if (value instanceof Collection<?> items) {
            return ofParameters(items);
        } else if (value instanceof Object[] items) {
            return ofParameters(Arrays.asList(items)).toArray();
        } else if (value instanceof Map<?, ?> map) {
            Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                entries.put(ofParameter(entry.getKey()), ofParameter(entry.getValue()));
            }
            return entries;
        }
        return value instanceof byte[] bytes ? bytes.clone() : LegacyTimes.toJavaTime(value);
    }

    private static List<@Nullable Object> ofParameters(Collection<?> values) throws SQLException {
        List<@Nullable Object> copies = new ArrayList<>();
        for (Object value : values) {
            copies.add(ofParameter(value));
        }
        return copies;
    }
}
