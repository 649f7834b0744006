package dev.tenon.type;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import java.io.Serializable;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A SQL type. Precision and scale are zero unless it is a decimal.
 *
 * @param fields those of a struct, whose names are all empty if it is a plain row; or the one element of a list or map
 */
public record Type(TypeKind kind, int precision, int scale, List<Field> fields) implements Serializable {
    /** The most levels of lists, structs and maps within each other. Code that handles them recurses once for each. */
    public static final int MAX_DEPTH = 100;

    public static final int MAX_PRECISION = 38;
    /** The most digits that always fit in a {@code long}. */
    public static final int MAX_LONG_PRECISION = 18;

    public static final Type NULL = of(TypeKind.NULL);
    public static final Type BOOLEAN = of(TypeKind.BOOLEAN);
    public static final Type TINYINT = of(TypeKind.TINYINT);
    public static final Type SMALLINT = of(TypeKind.SMALLINT);
    public static final Type INTEGER = of(TypeKind.INTEGER);
    public static final Type BIGINT = of(TypeKind.BIGINT);
    public static final Type HUGEINT = of(TypeKind.HUGEINT);
    public static final Type FLOAT = of(TypeKind.FLOAT);
    public static final Type DOUBLE = of(TypeKind.DOUBLE);
    public static final Type DECFLOAT = of(TypeKind.DECFLOAT);
    public static final Type VARCHAR = of(TypeKind.VARCHAR);
    public static final Type BLOB = of(TypeKind.BLOB);
    public static final Type UUID = of(TypeKind.UUID);
    public static final Type DATE = of(TypeKind.DATE);
    public static final Type TIME = of(TypeKind.TIME);
    public static final Type TIME_NS = of(TypeKind.TIME_NS);
    public static final Type TIMESTAMP = of(TypeKind.TIMESTAMP);
    public static final Type TIMESTAMP_TZ = of(TypeKind.TIMESTAMP_TZ);
    public static final Type TIMESTAMP_NS = of(TypeKind.TIMESTAMP_NS);
    public static final Type TIMESTAMP_NS_TZ = of(TypeKind.TIMESTAMP_NS_TZ);
    public static final Type INTERVAL = of(TypeKind.INTERVAL);

    public static final Type JSON = of(TypeKind.JSON);

    private static final Pattern PLAIN_NAME = Pattern.compile("[A-Za-z_]\\w*");

    public Type(TypeKind kind, int precision, int scale) {
        this(kind, precision, scale, List.of());
    }

    private static Type of(TypeKind kind) {
        return new Type(kind, 0, 0);
    }

    public static Type decimal(int precision, int scale) {
        if (precision < 1 || precision > MAX_PRECISION || scale < 0 || scale > precision) {
            throw new TenonException(
                    ErrorCode.OUT_OF_RANGE,
                    "DECIMAL(%d,%d) is not a type: the precision is 1 to %d, and the scale is 0 to the precision"
                            .formatted(precision, scale, MAX_PRECISION));
        }
        return new Type(TypeKind.DECIMAL, precision, scale);
    }

    public static Type list(Type element) {
        return nested(TypeKind.LIST, List.of(new Field("element", element)));
    }

    public static Type map(Type key, Type value) {
        return nested(
                TypeKind.MAP,
                List.of(new Field("entry", struct(List.of(new Field("key", key), new Field("value", value))))));
    }

    public static Type struct(List<Field> fields) {
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (Field field : fields) {
            if (!field.name().isEmpty() && !names.add(field.name())) {
                throw new TenonException(
                        ErrorCode.AMBIGUOUS_NAME, "A struct cannot have the field \"" + field.name() + "\" twice");
            }
        }
        return nested(
                TypeKind.STRUCT,
                fields.stream()
                        .map(field -> new Field(field.name(), field.type()))
                        .toList());
    }

    private static Type nested(TypeKind kind, List<Field> fields) {
        Type type = new Type(kind, 0, 0, fields);
        if (type.depth() > MAX_DEPTH) {
            throw new TenonException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "Lists, structs and maps cannot be nested more than " + MAX_DEPTH + " levels deep");
        }
        return type;
    }

    private int depth() {
        int below =
                fields.stream().mapToInt(field -> field.type().depth()).max().orElse(0);
        return kind == TypeKind.LIST || kind == TypeKind.STRUCT ? below + 1 : below;
    }

    /** Written out, as binding compares types all the time, and a record's own methods are slow until they are optimized. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Type type
                && kind == type.kind
                && precision == type.precision
                && scale == type.scale
                && fields.equals(type.fields);
    }

    @Override
    public int hashCode() {
        return (kind.name().hashCode() * (MAX_PRECISION + 1) + precision) * (MAX_PRECISION + 1)
                + scale
                + fields.hashCode();
    }

    public Storage storage() {
        return switch (kind) {
            case HUGEINT, INTERVAL, TIMESTAMP_NS, TIMESTAMP_NS_TZ -> Storage.WIDE;
            case DECIMAL -> precision > MAX_LONG_PRECISION ? Storage.WIDE : Storage.LONG;
            case FLOAT, DOUBLE -> Storage.DOUBLE;
            case VARCHAR, BLOB, UUID, DECFLOAT, JSON, LIST, STRUCT, MAP -> Storage.BYTES;
            case NULL, BOOLEAN, TINYINT, SMALLINT, INTEGER, BIGINT, DATE, TIME, TIME_NS, TIMESTAMP, TIMESTAMP_TZ ->
                Storage.LONG;
        };
    }

    public boolean isNested() {
        return !fields.isEmpty();
    }

    public boolean isList() {
        return kind == TypeKind.LIST;
    }

    public boolean isStruct() {
        return kind == TypeKind.STRUCT;
    }

    public boolean isMap() {
        return kind == TypeKind.MAP;
    }

    /** Whether this is a struct whose fields have no names, as that of {@code ROW(1, 2)}. */
    public boolean isUnnamedStruct() {
        return isStruct() && fields.get(0).name().isEmpty();
    }

    /** The type of a list's elements, or of a map's entries. */
    public Type element() {
        return field(0);
    }

    public Type field(int index) {
        return fields.get(index).type();
    }

    /** The position of a struct's field, whatever the case of its name, or -1. */
    public int indexOf(String name) {
        int index = fields.size() - 1;
        while (index >= 0 && !fields.get(index).name().equalsIgnoreCase(name)) {
            index--;
        }
        return index;
    }

    /** Whether this type, or any within it, passes the test. */
    public boolean contains(Predicate<Type> test) {
        return test.test(this)
                || (isNested() && fields.stream().anyMatch(field -> field.type().contains(test)));
    }

    /** This type with the rule applied to each type within it, innermost first, and then to itself. */
    public Type rewrite(UnaryOperator<Type> rule) {
        return rule.apply(
                isNested()
                        ? new Type(
                                kind,
                                0,
                                0,
                                fields.stream()
                                        .map(field -> new Field(
                                                field.name(), field.type().rewrite(rule)))
                                        .toList())
                        : this);
    }

    public boolean isInteger() {
        return switch (kind) {
            case TINYINT, SMALLINT, INTEGER, BIGINT, HUGEINT -> true;
            default -> false;
        };
    }

    public boolean isDecimal() {
        return kind == TypeKind.DECIMAL;
    }

    public boolean isFloatingPoint() {
        return storage() == Storage.DOUBLE;
    }

    public boolean isNumeric() {
        return isInteger() || isDecimal() || isFloatingPoint();
    }

    /** Whether this is TIME or TIME_NS. */
    public boolean isTime() {
        return kind == TypeKind.TIME || kind == TypeKind.TIME_NS;
    }

    /** Whether this is a timestamp of either precision, with or without a time zone. */
    public boolean isTimestamp() {
        return kind == TypeKind.TIMESTAMP || kind == TypeKind.TIMESTAMP_NS || hasTimeZone();
    }

    public boolean isDateOrTimestamp() {
        return kind == TypeKind.DATE || isTimestamp();
    }

    public boolean hasTimeZone() {
        return kind == TypeKind.TIMESTAMP_TZ || kind == TypeKind.TIMESTAMP_NS_TZ;
    }

    public boolean hasNanoseconds() {
        return kind == TypeKind.TIME_NS || kind == TypeKind.TIMESTAMP_NS || kind == TypeKind.TIMESTAMP_NS_TZ;
    }

    /** The nanosecond type that holds every value of this date, time or timestamp. Other types are unchanged. */
    public Type withNanoseconds() {
        return switch (kind) {
            case TIME -> TIME_NS;
            case DATE, TIMESTAMP -> TIMESTAMP_NS;
            case TIMESTAMP_TZ -> TIMESTAMP_NS_TZ;
            default -> this;
        };
    }

    /** The microsecond counterpart of a nanosecond type. Other types are unchanged. */
    public Type withoutNanoseconds() {
        return switch (kind) {
            case TIME_NS -> TIME;
            case TIMESTAMP_NS -> TIMESTAMP;
            case TIMESTAMP_NS_TZ -> TIMESTAMP_TZ;
            default -> this;
        };
    }

    /** The internal error for code that was given a type which it does not handle. {@code where} names that code. */
    public TenonException unexpectedIn(String where) {
        return new TenonException(ErrorCode.INTERNAL, "Unexpected type " + this + " in " + where);
    }

    /** The type as SQL spells it. */
    @Override
    public String toString() {
        return switch (kind) {
            case DECIMAL -> "DECIMAL(" + precision + "," + scale + ")";
            case TIMESTAMP_TZ -> "TIMESTAMP WITH TIME ZONE";
            case TIMESTAMP_NS_TZ -> "TIMESTAMP_NS WITH TIME ZONE";
            case LIST -> element() + "[]";
            case MAP -> "MAP(" + element().field(0) + ", " + element().field(1) + ")";
            case STRUCT -> fields.stream().map(Type::declaration).collect(Collectors.joining(", ", "STRUCT(", ")"));
            default -> kind.name();
        };
    }

    private static String declaration(Field field) {
        String name = field.name();
        if (name.isEmpty()) {
            return field.type().toString();
        }
        return (PLAIN_NAME.matcher(name).matches() ? name : '"' + name.replace("\"", "\"\"") + '"') + " "
                + field.type();
    }
}
