package dev.tenon.type;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Arrays;

/** Converts single values between their Java objects and their stored form in a vector. {@link TypeKind} lists both. */
public final class Values {
    private static final long MICROS_PER_SECOND = 1_000_000;
    private static final int NANOS_PER_MICRO = 1_000;

    private static final long NANOS_PER_SECOND = 1_000_000_000;

    private Values() {}

    /** The Java object for a value that is stored as one {@code long}. */
    public static Object fromLong(Type type, long stored) {
        return switch (type.kind()) {
            case BOOLEAN -> stored != 0;
            case HUGEINT -> BigInteger.valueOf(stored);
            case DECIMAL -> BigDecimal.valueOf(stored, type.scale());
            case DATE -> LocalDate.ofEpochDay(stored);
            case TIME -> LocalTime.ofNanoOfDay(stored * NANOS_PER_MICRO);
            case TIMESTAMP -> LocalDateTime.ofInstant(instantOf(stored), ZoneOffset.UTC);
            case TIMESTAMP_TZ -> instantOf(stored);
            case TIME_NS -> LocalTime.ofNanoOfDay(stored);
            case TIMESTAMP_NS, TIMESTAMP_NS_TZ -> timestamp(type, Instant.ofEpochSecond(0, stored));
            case NULL, TINYINT, SMALLINT, INTEGER, BIGINT -> stored;
            case FLOAT, DOUBLE, DECFLOAT, VARCHAR, BLOB, UUID, INTERVAL, JSON, LIST, STRUCT, MAP ->
                throw type.unexpectedIn("a vector of longs");
        };
    }

    /** The Java object for a value that is stored as a 128-bit integer: the inverse of {@link #unscaled}. */
    public static Object fromUnscaled(Type type, BigInteger stored) {
        if (type.isTimestamp()) {
            BigInteger[] parts = stored.divideAndRemainder(BigInteger.valueOf(NANOS_PER_SECOND));
            return timestamp(type, Instant.ofEpochSecond(parts[0].longValueExact(), parts[1].longValue()));
        }
        return type.isDecimal() ? new BigDecimal(stored, type.scale()) : stored;
    }

    /** The inverse of {@link #fromLong}, for types of {@link Storage#LONG}. */
    public static long toLong(Type type, Object value) {
        return switch (type.kind()) {
            case BOOLEAN -> (Boolean) value ? 1 : 0;
            case DECIMAL -> ((BigDecimal) value).scaleByPowerOfTen(type.scale()).longValueExact();
            case DATE -> ((LocalDate) value).toEpochDay();
            case TIME -> ((LocalTime) value).toNanoOfDay() / NANOS_PER_MICRO;
            case TIMESTAMP -> microsOf(((LocalDateTime) value).toInstant(ZoneOffset.UTC));
            case TIMESTAMP_TZ -> microsOf((Instant) value);
            case TIME_NS -> ((LocalTime) value).toNanoOfDay();
            case NULL, TINYINT, SMALLINT, INTEGER, BIGINT -> (Long) value;
            case HUGEINT,
                    FLOAT,
                    DOUBLE,
                    DECFLOAT,
                    VARCHAR,
                    BLOB,
                    UUID,
                    TIMESTAMP_NS,
                    TIMESTAMP_NS_TZ,
                    INTERVAL,
                    JSON,
                    LIST,
                    STRUCT,
                    MAP -> throw type.unexpectedIn("a vector of longs");
        };
    }

    /** The stored integer of a DECIMAL, a HUGEINT or a nanosecond timestamp. */
    public static BigInteger unscaled(Type type, Object value) {
        if (type.isTimestamp()) {
            Instant instant = value instanceof LocalDateTime local ? local.toInstant(ZoneOffset.UTC) : (Instant) value;
            return BigInteger.valueOf(instant.getEpochSecond())
                    .multiply(BigInteger.valueOf(NANOS_PER_SECOND))
                    .add(BigInteger.valueOf(instant.getNano()));
        }
        return value instanceof BigDecimal decimal
                ? decimal.setScale(type.scale(), RoundingMode.UNNECESSARY).unscaledValue()
                : (BigInteger) value;
    }

    /** The bytes of a value whose type has {@link Storage#BYTES}. */
    public static byte[] toBytes(Object value) {
        return value instanceof Binary binary ? binary.bytes() : ((String) value).getBytes(StandardCharsets.UTF_8);
    }

    /** Maps a double to a {@code long} in SQL order: -0.0 equals 0.0, and all NaNs are equal and greatest. */
    public static long sortable(double value) {
        long bits = Double.doubleToLongBits(value + 0.0);
        return bits ^ ((bits >> 63) >>> 1);
    }

    /** The inverse of {@link #sortable}. */
    public static double fromSortable(long sortable) {
        return Double.longBitsToDouble(sortable ^ ((sortable >> 63) >>> 1));
    }

    /** Orders two values of one type as SQL does. */
    public static int compare(Type type, Object left, Object right) {
        return switch (type.storage()) {
            case LONG -> Long.compare(toLong(type, left), toLong(type, right));
            case WIDE -> magnitude(type, left).compareTo(magnitude(type, right));
            case DOUBLE ->
                Long.compare(sortable(((Number) left).doubleValue()), sortable(((Number) right).doubleValue()));
            case BYTES -> Arrays.compareUnsigned(toBytes(left), toBytes(right));
        };
    }

    private static BigInteger magnitude(Type type, Object value) {
        if (value instanceof Interval interval) {
            return BigInteger.valueOf((long) interval.months() * Interval.DAYS_PER_MONTH + interval.days())
                    .multiply(BigInteger.valueOf(Interval.MICROS_PER_DAY))
                    .add(BigInteger.valueOf(interval.micros()));
        }
        return unscaled(type, value);
    }

    private static Object timestamp(Type type, Instant instant) {
        return type.hasTimeZone() ? instant : LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
    }

    private static Instant instantOf(long micros) {
        return Instant.ofEpochSecond(
                Math.floorDiv(micros, MICROS_PER_SECOND), Math.floorMod(micros, MICROS_PER_SECOND) * NANOS_PER_MICRO);
    }

    private static long microsOf(Instant instant) {
        // Before 1970 it counts back from the next second, since the whole seconds alone may overflow.
        int borrowed = instant.getEpochSecond() < 0 ? 1 : 0;
        long wholeSeconds = Math.multiplyExact(instant.getEpochSecond() + borrowed, MICROS_PER_SECOND);
        return Math.addExact(wholeSeconds, instant.getNano() / NANOS_PER_MICRO - borrowed * MICROS_PER_SECOND);
    }
}
