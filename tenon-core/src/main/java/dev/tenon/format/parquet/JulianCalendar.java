package dev.tenon.format.parquet;

import dev.tenon.function.datetime.HybridCalendar;
import dev.tenon.function.datetime.Nanoseconds;
import dev.tenon.type.Interval;
import dev.tenon.type.Type;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.io.Serializable;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.GregorianCalendar;
import java.util.TimeZone;
import java.util.concurrent.TimeUnit;

/**
 * Rebases dates and timestamps from the hybrid calendar of Hive and Spark 2: Julian before 15 October 1582, with
 * {@link TimeZone}'s offsets before 1900. A rebased value shows the same date and time in the proleptic Gregorian
 * calendar, which Parquet and SQL use.
 *
 * @param zone that of the writer's clock
 */
record JulianCalendar(ZoneId zone) implements Serializable {
    /** From 1900 on the two calendars agree in every zone. */
    private static final long FIRST_COMMON_DAY = LocalDate.of(1900, 1, 2).toEpochDay();

    private static final long MILLIS_PER_DAY = Interval.MICROS_PER_DAY / ValueConverter.MICROS_PER_MILLI;

    /** Whether a date, or an instant in microseconds, is old enough to be moved. */
    static boolean isAncient(long value, Type type) {
        return value < (type.equals(Type.DATE) ? FIRST_COMMON_DAY : FIRST_COMMON_DAY * Interval.MICROS_PER_DAY);
    }

    Vector toGregorian(Vector stored, Type type, Scratch scratch) {
        return type.hasNanoseconds()
                ? Nanoseconds.mapMicros(stored, micros -> moved(micros, type, scratch), scratch)
                : moved((LongVector) stored, type, scratch);
    }

    private LongVector moved(LongVector stored, Type type, Scratch scratch) {
        long[] values = scratch.longs(stored.size());
        GregorianCalendar fields = null;
        for (int row = 0; row < stored.size(); row++) {
            values[row] = stored.values()[row];
            if (isAncient(values[row], type)) {
                if (fields == null) {
                    fields =
                            new GregorianCalendar(TimeZone.getTimeZone(type.equals(Type.DATE) ? ZoneOffset.UTC : zone));
                }
                values[row] = type.equals(Type.DATE)
                        ? HybridCalendar.wallClock(values[row] * MILLIS_PER_DAY, fields)
                                .toLocalDate()
                                .toEpochDay()
                        : instant(values[row], fields);
            }
        }
        return new LongVector(stored.size(), values, null);
    }

    private long instant(long micros, GregorianCalendar fields) {
        long seconds = HybridCalendar.wallClock(Math.floorDiv(micros, ValueConverter.MICROS_PER_MILLI), fields)
                .atZone(zone)
                .toEpochSecond();
        return TimeUnit.SECONDS.toMicros(seconds) + Math.floorMod(micros, TimeUnit.SECONDS.toMicros(1));
    }
}
