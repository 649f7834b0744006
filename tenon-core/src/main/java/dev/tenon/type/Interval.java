package dev.tenon.type;

import java.io.Serializable;

/**
 * An INTERVAL value. Months, days and microseconds are separate fields, because months and days vary in length.
 * Comparisons count a month as 30 days.
 */
public record Interval(int months, int days, long micros) implements Serializable {
    public static final long MICROS_PER_DAY = 86_400_000_000L;
    public static final int DAYS_PER_MONTH = 30;

    /** Decodes the high and low word that a vector stores for an interval. */
    public static Interval ofWords(long high, long low) {
        return new Interval(monthsOf(high), daysOf(high), low);
    }

    public static long highWord(int months, int days) {
        return ((long) months << Integer.SIZE) | Integer.toUnsignedLong(days);
    }

    public static int monthsOf(long highWord) {
        return (int) (highWord >> Integer.SIZE);
    }

    public static int daysOf(long highWord) {
        return (int) highWord;
    }
}
