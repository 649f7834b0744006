package dev.tenon.function;

import static dev.tenon.type.Interval.MICROS_PER_DAY;

/**
 * The proleptic Gregorian calendar in integer arithmetic. A day is counted from 1970-01-01. A <i>civil</i> date packs
 * year, month and day into one long. No input, however wild, raises an error here.
 */
final class Calendar {
    static final long MICROS_PER_MILLI = 1_000;
    static final long MICROS_PER_SECOND = 1_000_000;
    static final long MICROS_PER_MINUTE = 60 * MICROS_PER_SECOND;
    static final long MICROS_PER_HOUR = 60 * MICROS_PER_MINUTE;
    static final int MONTHS_PER_YEAR = 12;
    static final int DAYS_PER_WEEK = 7;

    /** Dates reach as far from 1970 as timestamps do, about 292,000 years, so that every date is a timestamp. */
    static final long MAX_DAY = Long.MAX_VALUE / MICROS_PER_DAY - 1;

    /** The calendar repeats after an era of 400 years. */
    private static final long DAYS_PER_ERA = 146_097;

    /** Years start in March here, which puts the leap day last; this is 1970-01-01 counted from 0000-03-01. */
    private static final long EPOCH = 719_468;

    private Calendar() {}

    static long civil(long day) {
        long era = Math.floorDiv(day + EPOCH, DAYS_PER_ERA);
        int dayOfEra = (int) (day + EPOCH - era * DAYS_PER_ERA);
        int century = (4 * dayOfEra + 3) / (int) DAYS_PER_ERA;
        int quarterDays = (4 * dayOfEra + 3 - century * (int) DAYS_PER_ERA) | 3;
        int yearOfCentury = quarterDays / 1461;
        int dayOfYear = (quarterDays - yearOfCentury * 1461) >> 2;
        int monthsFromMarch = (5 * dayOfYear + 2) / 153;
        int dayOfMonth = dayOfYear - (153 * monthsFromMarch + 2) / 5 + 1;
        int inNextYear = (9 - monthsFromMarch) >>> 31;
        long year = era * 400 + century * 100L + yearOfCentury + inNextYear;
        return (year << 9) | ((monthsFromMarch + 3L - 12L * inNextYear) << 5) | dayOfMonth;
    }

    static long year(long civil) {
        return civil >> 9;
    }

    static int month(long civil) {
        return (int) (civil >> 5) & 15;
    }

    static int dayOfMonth(long civil) {
        return (int) civil & 31;
    }

    static long day(long year, int month, int dayOfMonth) {
        long marchYear = month <= 2 ? year - 1 : year;
        long era = Math.floorDiv(marchYear, 400L);
        long yearOfEra = marchYear - era * 400;
        int dayOfYear = (153 * (month <= 2 ? month + 9 : month - 3) + 2) / 5 + dayOfMonth - 1;
        return era * DAYS_PER_ERA + yearOfEra * 365 + yearOfEra / 4 - yearOfEra / 100 + dayOfYear - EPOCH;
    }

    static boolean isDate(long year, long month, long dayOfMonth) {
        return year == (int) year
                && month >= 1
                && month <= MONTHS_PER_YEAR
                && dayOfMonth >= 1
                && dayOfMonth <= monthLength(year, (int) month)
                && isInRange(day(year, (int) month, (int) dayOfMonth));
    }

    static boolean isInRange(long day) {
        return day >= -MAX_DAY && day <= MAX_DAY;
    }

    static int monthLength(long year, int month) {
        if (month == 2) {
            return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) ? 29 : 28;
        }
        return 30 + ((month + (month >> 3)) & 1);
    }

    /** Months since January of the year 0. */
    static long monthNumber(long civil) {
        return year(civil) * MONTHS_PER_YEAR + month(civil) - 1;
    }

    /** The same day of a later month, or that month's last. */
    static long addMonths(long day, long months) {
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

    static long dayOf(long micros) {
        return Math.floorDiv(micros, MICROS_PER_DAY);
    }

    static long timeOf(long micros) {
        return Math.floorMod(micros, MICROS_PER_DAY);
    }

    /** A day out of range, as files use for "infinity", gives the first or last midnight and so keeps its order. */
    static long midnight(long day) {
        return Math.max(-MAX_DAY - 1, Math.min(MAX_DAY + 1, day)) * MICROS_PER_DAY;
    }

    private static long thursdayOfWeek(long day) {
        return day + 4 - isoWeekday(day);
    }
}
