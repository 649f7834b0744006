package dev.tenon.type;

import java.io.Serializable;

/** An INTERVAL value. The parts stay apart because months and days vary in length; comparing takes a month as 30 days. */
public record Interval(int months, int days, long micros) implements Serializable {
    public static final long MICROS_PER_DAY = 86_400_000_000L;
    public static final int DAYS_PER_MONTH = 30;

    /** The interval that a vector holds as these two words. */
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
