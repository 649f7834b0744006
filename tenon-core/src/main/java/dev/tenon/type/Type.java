package dev.tenon.type;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import java.io.Serializable;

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
    public static final Type VARCHAR = of(TypeKind.VARCHAR);
    public static final Type BLOB = of(TypeKind.BLOB);
    public static final Type DATE = of(TypeKind.DATE);
    public static final Type TIME = of(TypeKind.TIME);
    public static final Type TIMESTAMP = of(TypeKind.TIMESTAMP);
    public static final Type TIMESTAMP_TZ = of(TypeKind.TIMESTAMP_TZ);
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

    public Storage storage() {
        return switch (kind) {
            case HUGEINT, INTERVAL -> Storage.WIDE;
            case DECIMAL -> precision > MAX_LONG_PRECISION ? Storage.WIDE : Storage.LONG;
            case FLOAT, DOUBLE -> Storage.DOUBLE;
            case VARCHAR, BLOB -> Storage.BYTES;
            default -> Storage.LONG;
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

    /** The type as SQL spells it. */
    @Override
    public String toString() {
        return switch (kind) {
            case DECIMAL -> "DECIMAL(" + precision + "," + scale + ")";
            case TIMESTAMP_TZ -> "TIMESTAMP WITH TIME ZONE";
            default -> kind.name();
        };
    }
}
