package dev.tenon.jdbc;

import dev.tenon.error.ErrorCode;
import dev.tenon.plan.Lists;
import dev.tenon.session.ColumnInfo;
import dev.tenon.type.RowValue;
import dev.tenon.type.Type;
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
import java.util.Iterator;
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
        } else if (value != null && column.jdbcType() == JDBCType.STRUCT) {
            List<@Nullable Object> values = new ArrayList<>();
            (value instanceof Map<?, ?> fields ? fields.values() : (List<?>) value)
                    .forEach(each -> values.add(ofResult(members.get(values.size()), each, connection)));
            return new JdbcStruct(column.typeName(), values, column.parameter(value));
        } else if (value instanceof List<?> list) {
            return array(members.get(0), list, connection);
        } else if (value instanceof LocalDate date) {
            return LegacyTimes.toDate(date, null);
        } else if (value instanceof LocalTime time) {
            return LegacyTimes.toTime(time, null);
        } else if (value instanceof LocalDateTime time) {
            return LegacyTimes.toTimestamp(time, null);
        }
        return value instanceof Byte || value instanceof Short ? (Object) ((Number) value).intValue() : value;
    }

    private static Array array(ColumnInfo element, List<?> list, Connection connection) {
        Object[] elements = (Object[]) java.lang.reflect.Array.newInstance(JdbcTypes.resultClass(element), list.size());
        Arrays.setAll(elements, index -> ofResult(element, list.get(index), connection));
        return new JdbcArray(
                connection,
                element.typeName(),
                element.jdbcType().getVendorTypeNumber(),
                elements,
                list.stream().map(element::parameter).toList());
    }

    /** A copy that the caller cannot change, in the classes that a session takes. */
    static @Nullable Object ofParameter(@Nullable Object value) throws SQLException {
        return ofParameter(value, 0);
    }

    private static @Nullable Object ofParameter(@Nullable Object value, int depth) throws SQLException {
        if (value instanceof JdbcArray array) {
            return ofParameters(array.parameters(), depth);
        } else if (value instanceof Array array) {
            return ofParameters(Lists.ofArray(array.getArray()), depth);
        } else if (value instanceof JdbcStruct struct && struct.typed() != null) {
            return struct.typed();
        } else if (value instanceof Struct struct) {
            return new RowValue(ofParameters(Arrays.asList(struct.getAttributes()), depth));
        } else if (value instanceof Collection<?> items) {
            return ofParameters(items, depth);
        } else if (value instanceof byte[] bytes) {
            return bytes.clone();
        } else if (value != null && value.getClass().isArray()) {
            return ofParameters(Lists.ofArray(value), depth).toArray();
        } else if (value instanceof Map<?, ?> map) {
            Iterator<@Nullable Object> values =
                    ofParameters(map.values(), depth).iterator();
            Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
            ofParameters(map.keySet(), depth).forEach(key -> entries.put(key, values.next()));
            return entries;
        }
        return LegacyTimes.toJavaTime(value);
    }

    private static List<@Nullable Object> ofParameters(Collection<?> members, int depth) throws SQLException {
        if (depth > Type.MAX_DEPTH) {
            throw SqlExceptions.of(ErrorCode.LIMIT_EXCEEDED, "A parameter nests more than " + Type.MAX_DEPTH + " deep");
        }
        List<@Nullable Object> copies = new ArrayList<>();
        for (Object member : members) {
            copies.add(ofParameter(member, depth + 1));
        }
        return copies;
    }
}
