package dev.tenon.session;

import static java.util.Objects.requireNonNull;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.expression.ConstantFolder;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.expression.TypedExpressions;
import dev.tenon.function.Environment;
import dev.tenon.function.ValueText;
import dev.tenon.function.cast.Casts;
import dev.tenon.type.Binary;
import dev.tenon.type.Field;
import dev.tenon.type.Interval;
import dev.tenon.type.Type;
import dev.tenon.type.TypeKind;
import dev.tenon.type.Values;
import java.lang.invoke.MethodType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/** Converts a result value to the Java class that the caller asks for: as CAST would, except that a fraction is truncated. */
final class JavaConversions {
    /** For each class, the SQL type whose values it holds exactly. */
    private static final Map<Class<?>, Type> TYPES = Map.ofEntries(
            Map.entry(Boolean.class, Type.BOOLEAN),
            Map.entry(Byte.class, Type.TINYINT),
            Map.entry(Short.class, Type.SMALLINT),
            Map.entry(Integer.class, Type.INTEGER),
            Map.entry(Long.class, Type.BIGINT),
            Map.entry(BigInteger.class, Type.HUGEINT),
            Map.entry(Float.class, Type.FLOAT),
            Map.entry(Double.class, Type.DOUBLE),
            Map.entry(LocalDate.class, Type.DATE),
            Map.entry(LocalTime.class, Type.TIME),
            Map.entry(LocalDateTime.class, Type.TIMESTAMP),
            Map.entry(Instant.class, Type.TIMESTAMP_TZ));

    /** For a {@code BigDecimal} whose digits are not known in advance. */
    private static final Type ANY_DECIMAL = Type.decimal(Type.MAX_PRECISION, 18);

    private final Environment environment;

    JavaConversions(Environment environment) {
        this.environment = environment;
    }

    static Optional<Type> typeOf(Class<?> javaClass) {
        return Optional.ofNullable(TYPES.get(javaClass));
    }

    /** The type of a column, or of a function's parameter or result, that a program declares by a class. */
    static Type declaredBy(java.lang.reflect.Type generic) {
        return declaredBy(generic, 0);
    }

    private static Type declaredBy(java.lang.reflect.Type generic, int depth) {
        Class<?> javaClass = NestedConversions.erasure(generic);
        Class<?> boxed = boxed(javaClass);
        if (boxed == String.class || boxed == Character.class || boxed.isEnum()) {
            return Type.VARCHAR;
        } else if (boxed == UUID.class) {
            return Type.UUID;
        } else if (boxed == OffsetDateTime.class || boxed == ZonedDateTime.class) {
            return Type.TIMESTAMP_TZ;
        } else if (boxed == Duration.class || boxed == Period.class) {
            return Type.INTERVAL;
        } else if (boxed == BigDecimal.class) {
            return ANY_DECIMAL;
        } else if (boxed == byte[].class) {
            return Type.BLOB;
        } else if (depth > Type.MAX_DEPTH) {
            throw TenonException.unsupported("The record " + javaClass.getName() + ", which contains itself,");
        } else if (Collection.class.isAssignableFrom(boxed) || boxed.isArray()) {
            return Type.list(declaredBy(NestedConversions.argument(generic, 0), depth + 1));
        } else if (Map.class.isAssignableFrom(boxed)) {
            return Type.map(
                    declaredBy(NestedConversions.argument(generic, 0), depth + 1),
                    declaredBy(NestedConversions.argument(generic, 1), depth + 1));
        } else if (boxed.isRecord()) {
            return Type.struct(Stream.of(boxed.getRecordComponents())
                    .map(component -> new Field(component.getName(), declaredBy(component.getGenericType(), depth + 1)))
                    .toList());
        }
        return typeOf(boxed).orElseThrow(() -> TenonException.unsupported("A value of class " + javaClass.getName()));
    }

    /** Whether reading the type as this class may drop a fraction. */
    static boolean cuts(Type type, Class<?> boxed) {
        return !type.isInteger() && typeOf(boxed).filter(Type::isInteger).isPresent();
    }

    // The class of a primitive is typed by its box: long.class is a Class<Long>.
    @SuppressWarnings("unchecked")
    static <T> Class<T> boxed(Class<T> javaClass) {
        return (Class<T>) MethodType.methodType(javaClass).wrap().returnType();
    }

    /** {@code value} is of the class that {@link TypeKind} names for its type. */
    Object convert(Type type, Object value, Class<?> target) {
        if (target == String.class) {
            return value instanceof String ? value : ValueText.format(type, value, environment.timeZone());
        }
        if (type.isNested() && target != byte[].class) {
            return new NestedConversions(this).convert(type, value, target);
        }
        if (target == UUID.class || target == Character.class || target.isEnum()) {
            return parse((String) convert(type, value, String.class), target);
        }
        if (target == BigDecimal.class) {
            return decimal(type, value);
        }
        if (target == byte[].class) {
            return Values.toBytes(value instanceof Binary ? value : convert(type, value, String.class));
        }
        if (target == OffsetDateTime.class || target == ZonedDateTime.class) {
            ZonedDateTime zoned =
                    ((Instant) cast(type, value, finest(type, Type.TIMESTAMP_TZ))).atZone(environment.timeZone());
            return target == ZonedDateTime.class ? zoned : zoned.toOffsetDateTime();
        }
        if (value instanceof Interval interval) {
            return amount(interval, target);
        }
        Type wanted = typeOf(target).orElseThrow(() -> unsupported(type, target));
        Object converted = cast(type, wanted.isInteger() ? withoutFraction(value) : value, finest(type, wanted));
        return converted instanceof Long integer ? narrow(integer, wanted) : converted;
    }

    /** The target type with nanoseconds if the value may have them, since the {@code java.time} classes do. */
    private static Type finest(Type given, Type wanted) {
        boolean mayHaveThem = given.hasNanoseconds() || given.equals(Type.VARCHAR);
        return mayHaveThem && !wanted.equals(Type.DATE) ? wanted.withNanoseconds() : wanted;
    }

    private static Object parse(String text, Class<?> target) {
        Optional<?> value;
        if (target == UUID.class) {
            value = Optional.ofNullable((String) Casts.tryValue(text, Type.VARCHAR, Type.UUID))
                    .map(UUID::fromString);
        } else if (target == Character.class) {
            value = text.length() == 1 ? Optional.of(text.charAt(0)) : Optional.empty();
        } else {
            value = Arrays.stream(target.getEnumConstants())
                    .filter(constant -> ((Enum<?>) constant).name().equals(text))
                    .findFirst();
        }
        return value.orElseThrow(() -> new TenonException(
                ErrorCode.INVALID_CAST, "Cannot read '" + text + "' as a " + target.getSimpleName()));
    }

    private Object cast(Type from, Object value, Type to) {
        if (from.equals(to)) {
            return value;
        }
        Expression cast = TypedExpressions.cast(new Literal(from, value), to, false);
        return requireNonNull(ConstantFolder.evaluate(cast, environment).value());
    }

    private BigDecimal decimal(Type type, Object value) {
        if (value instanceof BigDecimal decimal) {
            return decimal;
        }
        String text =
                value instanceof Boolean truth ? (truth ? "1" : "0") : (String) convert(type, value, String.class);
        try {
            return new BigDecimal(text.strip());
        } catch (NumberFormatException malformed) {
            throw new TenonException(ErrorCode.INVALID_CAST, "Cannot read '" + text + "' as a BigDecimal", malformed);
        }
    }

    /**
     * An interval as a Duration or Period. It fails for months as a Duration, which have no fixed length, and for hours as a
     * Period.
     */
    private Object amount(Interval interval, Class<?> target) {
        if (target == Duration.class && interval.months() == 0) {
            return Duration.ofDays(interval.days()).plus(interval.micros(), ChronoUnit.MICROS);
        }
        if (target == Period.class && interval.micros() == 0) {
            return Period.of(0, interval.months(), interval.days()).normalized();
        }
        throw new TenonException(
                ErrorCode.INVALID_CAST,
                "Cannot read the interval '" + convert(Type.INTERVAL, interval, String.class) + "' as a "
                        + target.getSimpleName());
    }

    private static Object withoutFraction(Object value) {
        if (value instanceof BigDecimal decimal) {
            return decimal.setScale(0, RoundingMode.DOWN).setScale(decimal.scale(), RoundingMode.UNNECESSARY);
        }
        if (value instanceof Float number) {
            return (float) truncate(number);
        }
        return value instanceof Double number ? (Object) truncate(number) : value;
    }

    private static double truncate(double number) {
        return number < 0 ? Math.ceil(number) : Math.floor(number);
    }

    private static Object narrow(long integer, Type type) {
        return switch (type.kind()) {
            case TINYINT -> (Object) (byte) integer;
            case SMALLINT -> (Object) (short) integer;
            case INTEGER -> (Object) (int) integer;
            default -> (Object) integer;
        };
    }

    private static TenonException unsupported(Type type, Class<?> target) {
        return TenonException.unsupported("Reading " + type + " as " + target.getName());
    }
}
