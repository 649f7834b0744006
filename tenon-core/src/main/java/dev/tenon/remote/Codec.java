package dev.tenon.remote;

import dev.tenon.function.datetime.Infinities;
import dev.tenon.type.Binary;
import dev.tenon.type.Type;
import dev.tenon.type.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.TemporalAccessor;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Converts a column's values between a JDBC driver and the Java objects that {@link TypeKind} specifies. */
enum Codec {
    BOOLEAN,
    INTEGER,
    DECIMAL,

    /** A decimal whose scale {@link DecimalScales} chooses. */
    UNSIZED_DECIMAL,
    FLOATING,
    TEXT,

    /** A CHAR. Servers disagree on whether it keeps its padding, so trailing spaces are always stripped. */
    PADDED_TEXT,

    /**
     * The text of a type that Tenon lacks. IS NULL is not pushed down: a server takes a row value for NULL if all its fields
     * are.
     */
    OTHER,

    /** A UUID. It is sent as one, since PostgreSQL does not compare a UUID with text. */
    UUID_TEXT,
    BYTES,
    TEMPORAL,

    /** A date or time transferred as text, since each of MySQL's drivers applies time zones differently. */
    TEMPORAL_TEXT;

    /** Earlier dates are not sent, since drivers disagree on the calendar before the Gregorian reform. */
    private static final int FIRST_YEAR = 1583;

    private static final int LAST_YEAR = 9999;

    /** What PostgreSQL's driver gives for infinity and -infinity, with their signs. */
    private static final Map<Object, Integer> INFINITIES = Map.of(
            LocalDate.MAX,
            1,
            LocalDate.MIN,
            -1,
            LocalDateTime.MAX,
            1,
            LocalDateTime.MIN,
            -1,
            OffsetDateTime.MAX.toInstant(),
            1,
            OffsetDateTime.MIN.toInstant(),
            -1);

    /** @throws ArithmeticException or a {@code NumberFormatException} or {@code DateTimeException} for a value that the type cannot hold */
    @Nullable
    Object read(ResultSet row, int column, Type type) throws SQLException {
        Object value = switch (this) {
            case BOOLEAN -> row.getBoolean(column);
            case INTEGER -> row.getLong(column);
            case DECIMAL, UNSIZED_DECIMAL -> decimal(row.getString(column), type);
            case FLOATING -> type.equals(Type.FLOAT) ? (Object) row.getFloat(column) : (Object) row.getDouble(column);
            case TEXT, OTHER, UUID_TEXT -> row.getString(column);
            case PADDED_TEXT -> unpadded(row.getString(column));
            case BYTES ->
                Optional.ofNullable(row.getBytes(column)).map(Binary::new).orElse(null);
            case TEMPORAL -> temporal(row, column, type);
            case TEMPORAL_TEXT -> parsed(row.getString(column), type);
        };
        return value == null || row.wasNull() ? null : value;
    }

    /** Whether the server cannot store the value in such a column, so that no row can match it. */
    boolean excludes(Object value, RemoteDialect dialect) {
        return value instanceof String text && dialect == RemoteDialect.POSTGRESQL && text.indexOf(0) >= 0;
    }

    /** The value as a JDBC parameter; empty if some server might interpret it differently. */
    Optional<Object> toParameter(Object value) {
        if (value instanceof Instant instant) {
            return toParameter(LocalDateTime.ofInstant(instant, ZoneOffset.UTC))
                    .map(sent -> sent instanceof LocalDateTime utc ? utc.atOffset(ZoneOffset.UTC) : sent);
        } else if (value instanceof LocalDate || value instanceof LocalDateTime) {
            int year = LocalDate.from((TemporalAccessor) value).getYear();
            return Optional.of(this == TEMPORAL_TEXT ? value.toString().replace('T', ' ') : value)
                    .filter(sent -> year >= FIRST_YEAR && year <= LAST_YEAR);
        } else if (value instanceof BigInteger integer) {
            return Optional.of(new BigDecimal(integer));
        }
        return Optional.of(
                this == UUID_TEXT
                        ? UUID.fromString((String) value)
                        : value instanceof Binary binary ? binary.bytes() : value);
    }

    private static @Nullable Object decimal(@Nullable String text, Type type) {
        if (text == null) {
            return null;
        }
        BigDecimal value = new BigDecimal(text);
        if (!type.isDecimal()) {
            return value.toBigIntegerExact();
        }
        BigDecimal scaled = value.setScale(type.scale(), RoundingMode.UNNECESSARY);
        if (scaled.precision() > type.precision()) {
            throw new ArithmeticException();
        }
        return scaled;
    }

    private static @Nullable String unpadded(@Nullable String text) {
        if (text == null) {
            return null;
        }
        int end = text.length();
        while (end > 0 && text.charAt(end - 1) == ' ') {
            end--;
        }
        return text.substring(0, end);
    }

    private static @Nullable Object temporal(ResultSet row, int column, Type type) throws SQLException {
        Object value = driverValue(row, column, type);
        int sign = value == null ? 0 : INFINITIES.getOrDefault(value, 0);
        return sign == 0 || type.hasNanoseconds()
                ? finite(value)
                : Values.fromLong(type, sign * (type.equals(Type.DATE) ? Infinities.DATE : Infinities.TIMESTAMP));
    }

    private static @Nullable Object driverValue(ResultSet row, int column, Type type) throws SQLException {
        return switch (type.kind()) {
            case DATE -> row.getObject(column, LocalDate.class);
            // The driver would give the last moment of the day for 24:00.
            case TIME, TIME_NS ->
                Optional.ofNullable(row.getString(column)).map(LocalTime::parse).orElse(null);
            case TIMESTAMP, TIMESTAMP_NS -> row.getObject(column, LocalDateTime.class);
            case TIMESTAMP_TZ, TIMESTAMP_NS_TZ ->
                Optional.ofNullable(row.getObject(column, OffsetDateTime.class))
                        .map(OffsetDateTime::toInstant)
                        .orElse(null);
            default -> throw type.unexpectedIn("a remote date or time");
        };
    }

    /** Throws for a value outside the range of TIMESTAMP. */
    private static @Nullable Object finite(@Nullable Object value) {
        if (value instanceof Instant) {
            Values.toLong(Type.TIMESTAMP_TZ, value);
        } else if (value instanceof LocalDate || value instanceof LocalDateTime) {
            Values.toLong(Type.TIMESTAMP, value instanceof LocalDate date ? date.atStartOfDay() : value);
        }
        return value;
    }

    /** MySQL's zero date is NULL. */
    private static @Nullable Object parsed(@Nullable String text, Type type) {
        if (text == null || text.startsWith("0000-00-00")) {
            return null;
        }
        return switch (type.kind()) {
            case DATE -> LocalDate.parse(text);
            case TIME, TIME_NS -> LocalTime.parse(text);
            case TIMESTAMP, TIMESTAMP_NS -> LocalDateTime.parse(text.replace(' ', 'T'));
            case TIMESTAMP_TZ, TIMESTAMP_NS_TZ ->
                LocalDateTime.parse(text.replace(' ', 'T')).toInstant(ZoneOffset.UTC);
            default -> throw type.unexpectedIn("a remote date or time");
        };
    }
}
