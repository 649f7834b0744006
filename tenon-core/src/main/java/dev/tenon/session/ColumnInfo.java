package dev.tenon.session;

import dev.tenon.catalog.SqlText;
import dev.tenon.catalog.TableDefinition;
import dev.tenon.catalog.TableDefinition.ColumnDefinition;
import dev.tenon.type.Field;
import dev.tenon.type.Type;
import dev.tenon.type.TypedValue;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.JDBCType;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The name and type of a column of a result or a table. */
public final class ColumnInfo {
    private static final int MICROSECOND_DIGITS = 6;
    private static final int NANOSECOND_DIGITS = 9;
    private static final int UNBOUNDED = Integer.MAX_VALUE;

    private final Field field;
    private final Form form;
    private final @Nullable ColumnDefinition definition;

    private record Form(JDBCType jdbcType, Class<?> javaClass, int precision) {}

    private ColumnInfo(Field field, @Nullable ColumnDefinition definition) {
        this.definition = definition;
        this.field = field;
        this.form = formOf(field.type());
    }

    static List<ColumnInfo> of(List<Field> fields) {
        return fields.stream().map(field -> new ColumnInfo(field, null)).toList();
    }

    static List<ColumnInfo> of(TableDefinition table) {
        return table.columns().stream()
                .map(column -> new ColumnInfo(column.field(), column))
                .toList();
    }

    public String name() {
        return field.name();
    }

    /** The type as SQL spells it, such as {@code DECIMAL(12,2)}. */
    public String typeName() {
        return type().toString();
    }

    /** The nearest standard type: NUMERIC for HUGEINT, VARBINARY for BLOB, VARCHAR for UUID and JSON, and OTHER for INTERVAL and MAP. */
    public JDBCType jdbcType() {
        return form.jdbcType();
    }

    /** The class of the values of {@link Result#get(int)}. An interval comes as a string. */
    public Class<?> javaClass() {
        return form.javaClass();
    }

    /** The maximum number of decimal digits of a number, or the usual text length of any other value. */
    public int precision() {
        return form.precision();
    }

    /** The digits after the point, of a decimal or of a time's seconds. */
    public int scale() {
        return switch (type().kind()) {
            case TIME, TIMESTAMP, TIMESTAMP_TZ -> MICROSECOND_DIGITS;
            case TIME_NS, TIMESTAMP_NS, TIMESTAMP_NS_TZ -> NANOSECOND_DIGITS;
            default -> type().scale();
        };
    }

    /** The element of a list, the key and value of a map, or the fields of a struct; none for any other type. */
    public List<ColumnInfo> members() {
        return of(type().isMap() ? type().element().fields() : type().fields());
    }

    /** A parameter of this column's type, from a value as {@link Result#get(int)} gives it. A {@code Map} then stays a struct. */
    public Object parameter(@Nullable Object value) {
        return new TypedValue(type(), value);
    }

    /** False only if the column is known to hold no NULL. */
    public boolean nullable() {
        return field.nullable();
    }

    /** The default of a table's column, as SQL: {@code 7} or {@code 'none'}. */
    public Optional<String> defaultValue() {
        return Optional.ofNullable(definition)
                .map(ColumnDefinition::defaultValue)
                .map(value -> SqlText.value(type(), value, ZoneOffset.UTC));
    }

    /** The comment on a table's column. */
    public Optional<String> comment() {
        return Optional.ofNullable(definition).map(ColumnDefinition::comment).filter(comment -> !comment.isEmpty());
    }

    @Override
    public String toString() {
        return name() + " " + typeName();
    }

    Type type() {
        return field.type();
    }

    static Class<?> javaClassOf(Type type) {
        return formOf(type).javaClass();
    }

    private static Form formOf(Type type) {
        return switch (type.kind()) {
            case NULL -> new Form(JDBCType.NULL, Object.class, 0);
            case BOOLEAN -> new Form(JDBCType.BOOLEAN, Boolean.class, 1);
            case TINYINT -> new Form(JDBCType.TINYINT, Byte.class, 3);
            case SMALLINT -> new Form(JDBCType.SMALLINT, Short.class, 5);
            case INTEGER -> new Form(JDBCType.INTEGER, Integer.class, 10);
            case BIGINT -> new Form(JDBCType.BIGINT, Long.class, 19);
            case HUGEINT -> new Form(JDBCType.NUMERIC, BigInteger.class, 39);
            case DECIMAL -> new Form(JDBCType.DECIMAL, BigDecimal.class, type.precision());
            case FLOAT -> new Form(JDBCType.REAL, Float.class, 9);
            case DOUBLE -> new Form(JDBCType.DOUBLE, Double.class, 17);
            case VARCHAR -> new Form(JDBCType.VARCHAR, String.class, UNBOUNDED);
            case UUID -> new Form(JDBCType.VARCHAR, String.class, 36);
            case DECFLOAT -> throw new IllegalArgumentException("No column is a " + type);
            case BLOB -> new Form(JDBCType.VARBINARY, byte[].class, UNBOUNDED);
            case DATE -> new Form(JDBCType.DATE, LocalDate.class, 10);
            case TIME -> new Form(JDBCType.TIME, LocalTime.class, 15);
            case TIMESTAMP -> new Form(JDBCType.TIMESTAMP, LocalDateTime.class, 26);
            case TIMESTAMP_TZ -> new Form(JDBCType.TIMESTAMP_WITH_TIMEZONE, OffsetDateTime.class, 32);
            case TIME_NS -> new Form(JDBCType.TIME, LocalTime.class, 18);
            case TIMESTAMP_NS -> new Form(JDBCType.TIMESTAMP, LocalDateTime.class, 29);
            case TIMESTAMP_NS_TZ -> new Form(JDBCType.TIMESTAMP_WITH_TIMEZONE, OffsetDateTime.class, 35);
            case INTERVAL -> new Form(JDBCType.OTHER, String.class, 64);
            case JSON -> new Form(JDBCType.VARCHAR, String.class, UNBOUNDED);
            case LIST -> new Form(JDBCType.ARRAY, List.class, UNBOUNDED);
            case MAP -> new Form(JDBCType.OTHER, Map.class, UNBOUNDED);
            case STRUCT -> new Form(JDBCType.STRUCT, type.isUnnamedStruct() ? List.class : Map.class, UNBOUNDED);
        };
    }
}
