package dev.tenon.session;

import static java.util.Objects.requireNonNull;

import dev.tenon.bind.context.ParameterValue;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.expression.ConstantFolder;
import dev.tenon.expression.Literal;
import dev.tenon.expression.TypedExpressions;
import dev.tenon.function.Environment;
import dev.tenon.type.Binary;
import dev.tenon.type.Interval;
import dev.tenon.type.JdbcTimestamp;
import dev.tenon.type.Type;
import dev.tenon.type.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Converts the Java values of parameters to SQL literals. */
final class Parameters {
    /** A BigInteger's bit length leaves out the sign. */
    private static final int HUGEINT_BITS = 127;

    private static final long MONTHS_PER_YEAR = 12;

    private Parameters() {}

    static List<ParameterValue> values(List<? extends @Nullable Object> values, int expected) {
        if (values.size() != expected) {
            throw new TenonException(
                    ErrorCode.INVALID_STATEMENT,
                    "The statement has %s parameter%s (?), and %s given"
                            .formatted(
                                    expected,
                                    expected == 1 ? "" : "s",
                                    values.size() == 1 ? "1 value is" : values.size() + " values are"));
        }
        List<ParameterValue> given = new ArrayList<>();
        for (Object value : values) {
            try {
                given.add(valueOf(value));
            } catch (ArithmeticException | DateTimeException overflow) {
                throw new TenonException(
                        ErrorCode.OUT_OF_RANGE,
                        "Parameter " + (given.size() + 1) + " is out of range: " + value,
                        overflow);
            }
        }
        return given;
    }

    /** The value converted to the type, as by CAST. */
    static @Nullable Object as(Type type, @Nullable Object value, Environment environment) {
        if (value == null || isStoredAsItIs(value, type)) {
            return value instanceof Integer integer ? (Object) integer.longValue() : value;
        }
        if (type.isNested() && NestedParameters.isNested(value)) {
            return NestedParameters.as(type, value, environment);
        }
        Literal given;
        try {
            given = literal(value);
        } catch (ArithmeticException | DateTimeException overflow) {
            throw new TenonException(ErrorCode.OUT_OF_RANGE, "The value " + value + " is out of range", overflow);
        }
        return given.type().equals(type)
                ? given.value()
                : ConstantFolder.evaluate(TypedExpressions.cast(given, type, false), environment)
                        .value();
    }

    /** The fast path of a bulk load, where making a literal, let alone casting it, would take most of the time. */
    private static boolean isStoredAsItIs(Object value, Type type) {
        return switch (type.kind()) {
            case BIGINT -> value instanceof Long || value instanceof Integer;
            case INTEGER ->
                value instanceof Integer || (value instanceof Long integer && integer == integer.intValue());
            case SMALLINT -> value instanceof Integer integer && integer == integer.shortValue();
            case TINYINT -> value instanceof Integer integer && integer == integer.byteValue();
            case DOUBLE -> value instanceof Double;
            case VARCHAR -> value instanceof String;
            case DATE -> value instanceof LocalDate;
            case DECIMAL ->
                value instanceof BigDecimal decimal
                        && decimal.scale() <= type.scale()
                        && (long) decimal.precision() - decimal.scale() <= type.precision() - type.scale();
            default -> false;
        };
    }

    private static ParameterValue valueOf(@Nullable Object value) {
        if (value instanceof Collection<?> collection) {
            return new ParameterValue.Many(
                    collection.stream().map(Parameters::literalOrNull).toList());
        }
        return value instanceof ParameterValue.Rows rows ? rows : new ParameterValue.One(literalOrNull(value));
    }

    static Literal literalOrNull(@Nullable Object value) {
        return value == null ? Literal.nullOf(Type.NULL) : literal(value);
    }

    private static Literal literal(Object value) {
        if (NestedParameters.isNested(value)) {
            return NestedParameters.literal(value);
        }
        if (value instanceof Boolean) {
            return new Literal(Type.BOOLEAN, value);
        }
        if (value instanceof CharSequence || value instanceof Character || value instanceof Path) {
            return new Literal(Type.VARCHAR, value.toString());
        }
        if (value instanceof UUID) {
            return new Literal(Type.UUID, value.toString());
        }
        if (value instanceof Enum<?> constant) {
            return new Literal(Type.VARCHAR, constant.name());
        }
        if (value instanceof byte[] bytes) {
            return new Literal(Type.BLOB, new Binary(bytes.clone()));
        }
        if (value instanceof Duration duration) {
            return new Literal(Type.INTERVAL, new Interval(0, 0, duration.dividedBy(ChronoUnit.MICROS.getDuration())));
        }
        if (value instanceof Period period) {
            int months = Math.toIntExact(period.getYears() * MONTHS_PER_YEAR + period.getMonths());
            return new Literal(Type.INTERVAL, new Interval(months, period.getDays(), 0));
        }
        return value instanceof Number number ? number(number) : time(value);
    }

    private static Literal number(Number number) {
        if (number instanceof BigDecimal decimal) {
            Literal fitted = decimal(decimal);
            return decimal.compareTo((BigDecimal) requireNonNull(fitted.value())) == 0
                    ? fitted
                    : fitted.roundedFrom(decimal);
        }
        if (number instanceof BigInteger integer) {
            if (integer.bitLength() > HUGEINT_BITS) {
                throw new ArithmeticException();
            }
            return new Literal(Type.HUGEINT, integer);
        }
        Type type = JavaConversions.typeOf(number.getClass()).orElseThrow(() -> unsupported(number));
        return new Literal(type, type.isInteger() ? (Object) number.longValue() : number);
    }

    /** Digits past the 38th are rounded off if they follow the point. */
    private static Literal decimal(BigDecimal value) {
        long wholeDigits = value.signum() == 0 ? 0 : Math.max(0, (long) value.precision() - value.scale());
        if (wholeDigits > Type.MAX_PRECISION) {
            throw new ArithmeticException();
        }
        int scale = (int) Math.min(Math.max(value.scale(), 0), Type.MAX_PRECISION - wholeDigits);
        BigDecimal rounded = value.setScale(scale, RoundingMode.HALF_UP);
        // As for a literal such as 0.5, the zero before the point is a digit.
        int precision = Math.max(rounded.precision(), Math.min(scale + 1, Type.MAX_PRECISION));
        return precision > Type.MAX_PRECISION ? decimal(rounded) : new Literal(Type.decimal(precision, scale), rounded);
    }

    private static Literal time(Object value) {
        if (value instanceof OffsetDateTime || value instanceof ZonedDateTime) {
            return time(Instant.from((TemporalAccessor) value));
        }
        if (value instanceof JdbcTimestamp timestamp) {
            return timeOfMicros(
                    new Literal(Type.TIMESTAMP_NS, timestamp.wallClock()),
                    new Literal(Type.TIMESTAMP_NS_TZ, timestamp.instant()));
        }
        Type type = JavaConversions.typeOf(value.getClass()).orElseThrow(() -> unsupported(value));
        if (type.equals(Type.DATE)) {
            return new Literal(type, value);
        }
        return timeOfMicros(new Literal(type.withNanoseconds(), value));
    }

    /**
     * A time is truncated to microseconds unless it is compared with or stored in a type with nanoseconds. So {@code
     * Instant.now()} finds the row of a TIMESTAMP column into which it was inserted.
     */
    private static Literal timeOfMicros(Literal... exactForms) {
        Type type = exactForms[0].type().withoutNanoseconds();
        // The round trip also rejects a value that is out of range.
        Object micros = Values.fromLong(type, Values.toLong(type, requireNonNull(exactForms[0].value())));
        return new Literal(type, micros, List.of(exactForms));
    }

    private static TenonException unsupported(Object value) {
        return TenonException.unsupported(
                "A parameter of class " + value.getClass().getName());
    }
}
