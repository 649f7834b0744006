package dev.tenon.function.datetime;

import static dev.tenon.type.Interval.MICROS_PER_DAY;

/**
 * The proleptic Gregorian calendar in integer arithmetic. A <i>day</i> is a count of days since 1970-01-01, and a
 * <i>civil</i> date packs year, month and day of the month into one long. No method throws, so kernels may pass the
 * arbitrary values of NULL rows.
 */
public final class Calendar {
    static final long MICROS_PER_MILLI = 1_000;
    public static final long MICROS_PER_SECOND = 1_000_000;
    static final long MICROS_PER_MINUTE = 60 * MICROS_PER_SECOND;
    static final long MICROS_PER_HOUR = 60 * MICROS_PER_MINUTE;
    static final int MONTHS_PER_YEAR = 12;
    static final int DAYS_PER_WEEK = 7;

    /**
     * Dates have the same range as timestamps, about 292,000 years around 1970, so that every date casts to a
     * timestamp.
     */
    public static final long MAX_DAY = Long.MAX_VALUE / MICROS_PER_DAY - 1;

    /** The calendar repeats after an era of 400 years. */
    private static final long DAYS_PER_ERA = 146_097;

    /** Years start in March here, which puts the leap day last; this is 1970-01-01 counted from 0000-03-01. */
    private static final long EPOCH = 719_468;

    /** Adding this many eras makes every date positive, so that division needs no correction for the sign. */
    private static final long ERAS_ADDED = 1 << 20;

    private Calendar() {}

    /**
     * Converts a day to a civil date. The constants are from Neri and Schneider, "Euclidean affine functions and their
     * application to calendar algorithms".
     */
    public static long civil(long day) {
        long quarterDays = 4 * (day + EPOCH + ERAS_ADDED * DAYS_PER_ERA) + 3;
        long century = quarterDays / DAYS_PER_ERA;
        long inCentury = (quarterDays - century * DAYS_PER_ERA) | 3;
        long yearOfCentury = (inCentury * 2_939_745) >> 32;
        long dayOfYear = (inCentury - yearOfCentury * 1461) >> 2;
        long monthAndDay = 2141 * dayOfYear + 197_913;
        long inNextYear = (305 - dayOfYear) >>> 63;
        long year = century * 100 + yearOfCentury + inNextYear - ERAS_ADDED * 400;
        return (year << 9) | (((monthAndDay >> 16) - 12 * inNextYear) << 5) | ((monthAndDay & 0xFFFF) / 2141 + 1);
    }

    public static long year(long civil) {
        return civil >> 9;
    }

    public static int month(long civil) {
        return (int) (civil >> 5) & 15;
    }

    public static int dayOfMonth(long civil) {
        return (int) civil & 31;
    }

    public static long day(long year, int month, int dayOfMonth) {
        long inYearBefore = (month - 3L) >>> 63;
        long years = year - inYearBefore + ERAS_ADDED * 400;
        long centuries = years / 100;
        long daysBeforeMonth = (979 * (month + 12 * inYearBefore) - 2919) >> 5;
        long daysBeforeYear = ((1461 * years) >> 2) - centuries + (centuries >> 2);
        return daysBeforeYear + daysBeforeMonth + dayOfMonth - 1 - EPOCH - ERAS_ADDED * DAYS_PER_ERA;
    }

    public static boolean isDate(long year, long month, long dayOfMonth) {
        return year > -ERAS_ADDED
                && year < ERAS_ADDED
                && month >= 1
                && month <= MONTHS_PER_YEAR
                && dayOfMonth >= 1
                && dayOfMonth <= monthLength(year, (int) month)
                && isInRange(day(year, (int) month, (int) dayOfMonth));
    }

    public static boolean isInRange(long day) {
        return day >= -MAX_DAY && day <= MAX_DAY;
    }

    public static int monthLength(long year, int month) {
        if (month == 2) {
            return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) ? 29 : 28;
        }
        return 30 + ((month + (month >> 3)) & 1);
    }

    /** Months since January of the year 0. */
    static long monthNumber(long civil) {
        return year(civil) * MONTHS_PER_YEAR + month(civil) - 1;
    }

    /** Adds months to a day, and clamps to the end of a shorter month. */
    public static long addMonths(long day, long months) {
        long civil = civil(day);
        long target = monthNumber(civil) + months;
        long year = Math.floorDiv(target, MONTHS_PER_YEAR);
        int month = Math.floorMod(target, MONTHS_PER_YEAR) + 1;
        return day(year, month, Math.min(dayOfMonth(civil), monthLength(year, month)));
    }

    /** Monday is 1 and Sunday 7. */
    static int isoWeekday(long day) {
        return Math.floorMod(day + 3, DAYS_PER_WEEK) + 1;
    }

    static int dayOfYear(long day) {
        return (int) (day - day(year(civil(day)), 1, 1)) + 1;
    }

    /** An ISO week belongs to the year of its Thursday. */
    static long isoYear(long day) {
        return year(civil(thursdayOfWeek(day)));
    }

    static int isoWeek(long day) {
        return (dayOfYear(thursdayOfWeek(day)) - 1) / DAYS_PER_WEEK + 1;
    }

    public static long dayOf(long micros) {
        return Math.floorDiv(micros, MICROS_PER_DAY);
    }

    public static long timeOf(long micros) {
        return Math.floorMod(micros, MICROS_PER_DAY);
    }

    /** The timestamp at the start of a day. A day out of range gives an infinity, and so keeps its order. */
    public static long midnight(long day) {
        return isInRange(day) ? day * MICROS_PER_DAY : Long.signum(day) * Infinities.TIMESTAMP;
    }

    private static long thursdayOfWeek(long day) {
        return day + 4 - isoWeekday(day);
    }
}
