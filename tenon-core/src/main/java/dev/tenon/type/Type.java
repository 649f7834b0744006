package dev.tenon.type;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A SQL type. Precision and scale are zero unless it is a decimal. */
public record Type(TypeKind kind, int precision, int scale) implements Serializable {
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

    /** Written out, as binding compares types all the time, and a record's own methods are slow until they are optimized. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Type type && kind == type.kind && precision == type.precision && scale == type.scale;
    }

    @Override
    public int hashCode() {
        return (kind.name().hashCode() * (MAX_PRECISION + 1) + precision) * (MAX_PRECISION + 1) + scale;
    }

    public Storage storage() {
        return switch (kind) {
            case HUGEINT, INTERVAL, TIMESTAMP_NS, TIMESTAMP_NS_TZ -> Storage.WIDE;
            case DECIMAL -> precision > MAX_LONG_PRECISION ? Storage.WIDE : Storage.LONG;
            case FLOAT, DOUBLE -> Storage.DOUBLE;
            case VARCHAR, BLOB, UUID, DECFLOAT -> Storage.BYTES;
            case NULL, BOOLEAN, TINYINT, SMALLINT, INTEGER, BIGINT, DATE, TIME, TIME_NS, TIMESTAMP, TIMESTAMP_TZ ->
                Storage.LONG;
        };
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
            default -> kind.name();
        };
    }
}
