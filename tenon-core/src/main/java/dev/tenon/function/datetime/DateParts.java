package dev.tenon.function.datetime;

import static dev.tenon.function.datetime.Calendar.DAYS_PER_WEEK;
import static dev.tenon.function.datetime.Calendar.MICROS_PER_HOUR;
import static dev.tenon.function.datetime.Calendar.MICROS_PER_MILLI;
import static dev.tenon.function.datetime.Calendar.MICROS_PER_MINUTE;
import static dev.tenon.function.datetime.Calendar.MICROS_PER_SECOND;
import static dev.tenon.function.datetime.Calendar.MONTHS_PER_YEAR;
import static dev.tenon.type.Interval.MICROS_PER_DAY;
import static dev.tenon.type.Type.BIGINT;
import static dev.tenon.type.Type.DATE;
import static dev.tenon.type.Type.INTERVAL;
import static dev.tenon.type.Type.TIMESTAMP;
import static dev.tenon.type.Type.TIMESTAMP_TZ;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.function.Arguments;
import dev.tenon.function.CallSite;
import dev.tenon.function.Kernel;
import dev.tenon.type.Interval;
import dev.tenon.type.Type;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.WideVector;

/** The kernels of {@code date_part}, {@code date_trunc} and {@code date_diff}. */
public final class DateParts {
    /** The length of a year when an interval is converted to seconds. */
    private static final double DAYS_PER_YEAR = 365.25;

    private DateParts() {}

    public static boolean has(Type type, DatePart part) {
        return switch (type.kind()) {
            case TIME -> part.isTimeUnit() || part == DatePart.EPOCH;
            case INTERVAL -> (part.isUnit() && part != DatePart.WEEK) || part == DatePart.EPOCH;
            case DATE, TIMESTAMP, TIMESTAMP_TZ -> true;
            default -> throw type.unexpectedIn("the extraction of a date part");
        };
    }

    /** Extracts a part from the last argument. */
    public static Kernel extract(CallSite site, DatePart part) {
        int index = site.arity() - 1;
        Type type = site.parameter(index);
        if (type.equals(INTERVAL)) {
            return arguments ->
                    part == DatePart.EPOCH ? intervalSeconds(arguments, index) : ofIntervals(arguments, index, part);
        }
        if (part == DatePart.EPOCH) {
            return arguments -> epochSeconds(arguments, index, type.equals(DATE) ? (double) MICROS_PER_DAY : 1.0);
        }
        ZoneConverter zone = site.newZone();
        return arguments -> {
            LongVector values = wallClocks(arguments, index, type, zone);
            if (part.isTimeUnit()) {
                return ofClocks(arguments, type.equals(DATE) ? midnights(values, arguments.scratch()) : values, part);
            }
            return ofDays(
                    arguments, type.equals(DATE) ? values : datesOrTimes(values, true, arguments.scratch()), part);
        };
    }

    /** Truncates the second argument, a timestamp, to the unit. */
    public static Kernel truncate(CallSite site, DatePart unit) {
        Type type = site.result();
        Interval length = unit.length();
        ZoneConverter zone = site.newZone();
        return arguments -> {
            long[] values = arguments.longs(1);
            long[] wallClocks = wallClocks(arguments, 1, type, zone).values();
            long[] results = arguments.newLongs();
            for (int row = 0; row < arguments.count(); row++) {
                results[row] = unit.isTimeUnit()
                        ? values[row] - Math.floorMod(wallClocks[row], length.micros())
                        : Calendar.midnight(firstDay(Calendar.dayOf(wallClocks[row]), length));
            }
            boolean isWallClock = type.equals(TIMESTAMP_TZ) && !unit.isTimeUnit();
            return isWallClock
                    ? zone.toInstants(arguments.result(results), arguments.scratch())
                    : arguments.result(results);
        };
    }

    /**
     * Counts the unit's boundaries between the second and third arguments, which are timestamps or times. Weeks count
     * as seven whole days, not by Mondays.
     */
    public static Kernel countBoundaries(CallSite site, DatePart unit) {
        Type type = unit.isTimeUnit() ? TIMESTAMP : site.parameter(1);
        Interval length = unit.length();
        long daysPerUnit = Math.max(1, length.days());
        ZoneConverter zone = site.newZone();
        return TemporalArithmetic.checked(BIGINT, arguments -> {
            long[] starts = wallClocks(arguments, 1, type, zone).values();
            long[] ends = wallClocks(arguments, 2, type, zone).values();
            long[] results = arguments.newLongs();
            for (int row = 0; row < arguments.count(); row++) {
                if (!arguments.isNull(row)) {
                    results[row] =
                            Math.subtractExact(ordinal(ends[row], length), ordinal(starts[row], length)) / daysPerUnit;
                }
            }
            return arguments.result(results);
        });
    }

    /** Converts dates to the timestamps of their midnights. */
    public static LongVector midnights(LongVector dates, Scratch scratch) {
        long[] days = dates.values();
        long[] results = scratch.longs(dates.size());
        for (int row = 0; row < dates.size(); row++) {
            results[row] = Calendar.midnight(days[row]);
        }
        return new LongVector(dates.size(), results, dates.nulls());
    }

    /** Extracts the date of each timestamp if {@code dates} is set, and otherwise its time of day. */
    public static LongVector datesOrTimes(LongVector timestamps, boolean dates, Scratch scratch) {
        long[] micros = timestamps.values();
        long[] results = scratch.longs(timestamps.size());
        for (int row = 0; row < timestamps.size(); row++) {
            results[row] = dates ? Calendar.dayOf(micros[row]) : Calendar.timeOf(micros[row]);
            if (Infinities.isInfiniteTimestamp(micros[row]) && !timestamps.isNull(row)) {
                if (!dates) {
                    throw new TenonException(ErrorCode.INVALID_CAST, "Infinity has no time of day");
                }
                results[row] = Long.signum(micros[row]) * Infinities.DATE;
            }
        }
        return new LongVector(timestamps.size(), results, timestamps.nulls());
    }

    private static LongVector wallClocks(Arguments arguments, int index, Type type, ZoneConverter zone) {
        Vector values = arguments.vector(index);
        return type.equals(TIMESTAMP_TZ) ? zone.toWallClock(values, arguments.scratch()) : (LongVector) values;
    }

    /** The sequence number of the unit that contains a timestamp. For days and weeks it is the day number. */
    private static long ordinal(long micros, Interval unit) {
        if (unit.micros() != 0) {
            return Math.floorDiv(micros, unit.micros());
        }
        long day = Calendar.dayOf(micros);
        return unit.months() == 0 ? day : Math.floorDiv(Calendar.monthNumber(Calendar.civil(day)), unit.months());
    }

    private static long firstDay(long day, Interval unit) {
        if (unit.months() == 0) {
            return unit.days() == 1 ? day : day - Calendar.isoWeekday(day) + 1;
        }
        long month = Math.floorDiv(Calendar.monthNumber(Calendar.civil(day)), unit.months()) * unit.months();
        return Calendar.day(Math.floorDiv(month, MONTHS_PER_YEAR), Math.floorMod(month, MONTHS_PER_YEAR) + 1, 1);
    }

    private static Vector ofDays(Arguments arguments, LongVector dates, DatePart part) {
        long[] days = dates.values();
        long[] results = arguments.newLongs();
        if (part == DatePart.YEAR) {
            years(days, dates.size(), results);
        } else {
            for (int row = 0; row < dates.size(); row++) {
                results[row] = ofDay(days[row], part);
            }
        }
        return arguments.result(results);
    }

    private static void years(long[] days, int count, long[] results) {
        for (int row = 0; row < count; row++) {
            results[row] = Calendar.year(Calendar.civil(days[row]));
        }
    }

    /** Extracts a date part, such as the month, from a day. */
    static long ofDay(long day, DatePart part) {
        return switch (part) {
            case MILLENNIUM -> countFromOne(Calendar.year(Calendar.civil(day)), 1000);
            case CENTURY -> countFromOne(Calendar.year(Calendar.civil(day)), 100);
            case DECADE -> Calendar.year(Calendar.civil(day)) / 10;
            case YEAR -> Calendar.year(Calendar.civil(day));
            case QUARTER -> (Calendar.month(Calendar.civil(day)) + 2) / 3;
            case MONTH -> Calendar.month(Calendar.civil(day));
            case WEEK -> Calendar.isoWeek(day);
            case DAYOFWEEK -> Calendar.isoWeekday(day) % DAYS_PER_WEEK;
            case ISODOW -> Calendar.isoWeekday(day);
            case DAYOFYEAR -> Calendar.dayOfYear(day);
            case ISOYEAR -> Calendar.isoYear(day);
            case YEARWEEK -> Calendar.isoYear(day) * 100 + Calendar.isoWeek(day);
            default -> Calendar.dayOfMonth(Calendar.civil(day));
        };
    }

    /** The first century is the years 1 to 100, and the one before it is -1. */
    private static long countFromOne(long year, int years) {
        return year > 0 ? (year - 1) / years + 1 : year / years - 1;
    }

    private static Vector ofClocks(Arguments arguments, LongVector moments, DatePart part) {
        long[] micros = moments.values();
        long[] results = arguments.newLongs();
        for (int row = 0; row < moments.size(); row++) {
            results[row] = ofClock(Calendar.timeOf(micros[row]), part);
        }
        return arguments.result(results);
    }

    /** Extracts a time part from a time of day. Milliseconds and microseconds include the seconds. */
    static long ofClock(long micros, DatePart part) {
        return switch (part) {
            case HOUR -> micros / MICROS_PER_HOUR;
            case MINUTE -> micros % MICROS_PER_HOUR / MICROS_PER_MINUTE;
            case SECOND -> micros % MICROS_PER_MINUTE / MICROS_PER_SECOND;
            case MILLISECOND -> micros % MICROS_PER_MINUTE / MICROS_PER_MILLI;
            default -> micros % MICROS_PER_MINUTE;
        };
    }

    private static Vector ofIntervals(Arguments arguments, int index, DatePart part) {
        WideVector intervals = arguments.wide(index);
        int monthsPerUnit = part.length().months();
        long[] results = arguments.newLongs();
        for (int row = 0; row < intervals.size(); row++) {
            long months = Interval.monthsOf(intervals.high()[row]);
            results[row] = switch (part) {
                case MILLENNIUM, CENTURY, DECADE, YEAR -> months / monthsPerUnit;
                case QUARTER -> months % MONTHS_PER_YEAR / monthsPerUnit + 1;
                case MONTH -> months % MONTHS_PER_YEAR;
                case DAY -> Interval.daysOf(intervals.high()[row]);
                default -> ofClock(intervals.low()[row], part);
            };
        }
        return arguments.result(results);
    }

    private static Vector epochSeconds(Arguments arguments, int index, double microsPerUnit) {
        long[] values = arguments.longs(index);
        double[] results = arguments.newDoubles();
        for (int row = 0; row < arguments.count(); row++) {
            results[row] = (double) values[row] * microsPerUnit / MICROS_PER_SECOND;
        }
        return arguments.result(results);
    }

    private static Vector intervalSeconds(Arguments arguments, int index) {
        WideVector intervals = arguments.wide(index);
        double[] results = arguments.newDoubles();
        for (int row = 0; row < intervals.size(); row++) {
            int months = Interval.monthsOf(intervals.high()[row]);
            int years = months / MONTHS_PER_YEAR;
            double days = years * DAYS_PER_YEAR
                    + months % MONTHS_PER_YEAR * Interval.DAYS_PER_MONTH
                    + Interval.daysOf(intervals.high()[row]);
            results[row] = (days * MICROS_PER_DAY + (double) intervals.low()[row]) / MICROS_PER_SECOND;
        }
        return arguments.result(results);
    }
}
