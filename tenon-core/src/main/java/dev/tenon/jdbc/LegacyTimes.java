package dev.tenon.jdbc;

import dev.tenon.function.datetime.HybridCalendar;
import dev.tenon.type.JdbcTimestamp;
import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoField;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/**
 * Converts between {@code java.time} and the date classes of {@code java.sql}. Those represent a local time as an
 * instant in the zone of a calendar, or else of the JVM. The conversion copies calendar fields, not day counts, so a
 * date before the Gregorian reform keeps its day.
 */
final class LegacyTimes {
    private static final int NANOS_PER_MILLI = 1_000_000;

    private LegacyTimes() {}

    /**
     * Converts a {@code java.util.Date} of any subclass to the form that a session takes. Other values are unchanged.
     */
    static @Nullable Object toJavaTime(@Nullable Object value) {
        if (value instanceof Date date) {
            return toLocal(date, null);
        }
        if (value instanceof Time time) {
            return toLocal(time, null);
        }
        if (value instanceof Timestamp timestamp) {
            return toParameter(timestamp, null);
        }
        return value instanceof java.util.Date date
                ? new JdbcTimestamp(wallClock(date, null), date.toInstant())
                : value;
    }

    static LocalDate toLocal(Date date, @Nullable Calendar calendar) {
        return wallClock(date, calendar).toLocalDate();
    }

    static LocalTime toLocal(Time time, @Nullable Calendar calendar) {
        return wallClock(time, calendar).toLocalTime();
    }

    static JdbcTimestamp toParameter(Timestamp timestamp, @Nullable Calendar calendar) {
        return new JdbcTimestamp(wallClock(timestamp, calendar).withNano(timestamp.getNanos()), timestamp.toInstant());
    }

    static Date toDate(LocalDate date, @Nullable Calendar calendar) {
        return new Date(epochMillis(date.atStartOfDay(), calendar));
    }

    static Time toTime(LocalTime time, @Nullable Calendar calendar) {
        return new Time(epochMillis(LocalDate.EPOCH.atTime(time), calendar));
    }

    static Timestamp toTimestamp(LocalDateTime time, @Nullable Calendar calendar) {
        Timestamp timestamp = new Timestamp(epochMillis(time, calendar));
        timestamp.setNanos(time.get(ChronoField.NANO_OF_SECOND));
        return timestamp;
    }

    // toInstant() throws on java.sql.Date and java.sql.Time.
    @SuppressWarnings("JavaUtilDate")
    private static LocalDateTime wallClock(java.util.Date instant, @Nullable Calendar calendar) {
        return HybridCalendar.wallClock(instant.getTime(), emptyCalendar(calendar));
    }

    private static long epochMillis(LocalDateTime time, @Nullable Calendar calendar) {
        Calendar fields = emptyCalendar(calendar);
        fields.set(
                time.getYear(),
                time.getMonthValue() - 1,
                time.getDayOfMonth(),
                time.getHour(),
                time.getMinute(),
                time.getSecond());
        return fields.getTimeInMillis() + time.getNano() / NANOS_PER_MILLI;
    }

    private static GregorianCalendar emptyCalendar(@Nullable Calendar zoneOf) {
        GregorianCalendar fields = new GregorianCalendar(zoneOf == null ? TimeZone.getDefault() : zoneOf.getTimeZone());
        fields.clear();
        return fields;
    }
}
