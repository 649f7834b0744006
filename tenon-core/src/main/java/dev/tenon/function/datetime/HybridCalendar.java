package dev.tenon.function.datetime;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Calendar;
import java.util.GregorianCalendar;

/**
 * Converts from the hybrid Julian/Gregorian calendar of {@link GregorianCalendar}, which {@code java.sql}, Hive and Spark 2 use, to
 * the proleptic Gregorian calendar of SQL. The conversion keeps the fields (year, month, day and time), not the instant.
 */
public final class HybridCalendar {
    private static final int NANOS_PER_MILLI = 1_000_000;

    private HybridCalendar() {}

    /**
     * The date and time that the calendar shows at an instant. A leap day that only the Julian calendar has becomes 1 March.
     *
     * @param calendar supplies the time zone; its time is overwritten
     */
    public static LocalDateTime wallClock(long epochMillis, GregorianCalendar calendar) {
        calendar.setTimeInMillis(epochMillis);
        int year = calendar.get(Calendar.YEAR);
        return LocalDate.of(
                        calendar.get(Calendar.ERA) == GregorianCalendar.BC ? 1 - year : year,
                        calendar.get(Calendar.MONTH) + 1,
                        1)
                .plusDays(calendar.get(Calendar.DAY_OF_MONTH) - 1L)
                .atTime(
                        calendar.get(Calendar.HOUR_OF_DAY),
                        calendar.get(Calendar.MINUTE),
                        calendar.get(Calendar.SECOND),
                        calendar.get(Calendar.MILLISECOND) * NANOS_PER_MILLI);
    }
}
