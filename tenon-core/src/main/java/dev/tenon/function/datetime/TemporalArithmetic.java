package dev.tenon.function.datetime;

import static dev.tenon.type.Interval.MICROS_PER_DAY;
import static dev.tenon.type.Type.DATE;
import static dev.tenon.type.Type.INTERVAL;
import static dev.tenon.type.Type.TIME;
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
import org.jspecify.annotations.Nullable;

/**
 * The kernels that add to or subtract dates, times and timestamps. A {@code direction} is 1 to add and -1 to subtract.
 */
public final class TemporalArithmetic {
    private TemporalArithmetic() {}

    public static Kernel addDays(int direction) {
        return arguments -> {
            long[] dates = arguments.longs(0);
            long[] days = arguments.longs(1);
            long[] results = arguments.newLongs();
            for (int row = 0; row < arguments.count(); row++) {
                results[row] = dates[row] + direction * days[row];
                if (!Calendar.isInRange(results[row]) && !arguments.isNull(row)) {
                    throw outOfRange(DATE);
                }
            }
            return arguments.result(results);
        };
    }

    public static Vector daysBetween(Arguments arguments) {
        long[] later = arguments.longs(0);
        long[] earlier = arguments.longs(1);
        long[] results = arguments.newLongs();
        for (int row = 0; row < arguments.count(); row++) {
            results[row] = later[row] - earlier[row];
        }
        return arguments.result(results);
    }

    /** Combines a date and a time into a timestamp. */
    public static Vector combine(Arguments arguments) {
        long[] dates = arguments.longs(0);
        long[] times = arguments.longs(1);
        long[] results = arguments.newLongs();
        for (int row = 0; row < arguments.count(); row++) {
            results[row] = Calendar.midnight(dates[row]) + times[row];
        }
        return arguments.result(results);
    }

    public static Kernel addInterval(CallSite site, int direction) {
        if (site.result().equals(TIME)) {
            return arguments -> addToTimes(arguments, direction);
        }
        ZoneConverter zone = site.result().equals(TIMESTAMP_TZ) ? site.newZone() : null;
        return checked(site.result(), arguments -> addToTimestamps(arguments, direction, zone));
    }

    /**
     * The difference of two timestamps as whole days and a remainder. With a time zone these are calendar days, of 23
     * to 25 hours.
     */
    public static Kernel difference(CallSite site) {
        ZoneConverter zone = site.parameter(0).hasTimeZone() ? site.newZone() : null;
        return checked(INTERVAL, arguments -> {
            long[] left = arguments.longs(0);
            long[] right = arguments.longs(1);
            long[] high = arguments.newLongs();
            long[] low = arguments.newLongs();
            for (int row = 0; row < arguments.count(); row++) {
                if (!arguments.isNull(row)) {
                    int sign = left[row] < right[row] ? -1 : 1;
                    long start = Math.min(left[row], right[row]);
                    long end = Math.max(left[row], right[row]);
                    long days = Math.subtractExact(wallClock(end, zone), wallClock(start, zone)) / MICROS_PER_DAY;
                    high[row] = Interval.highWord(0, sign * (int) days);
                    low[row] = sign * (end - shift(start, 0, days, zone));
                }
            }
            return arguments.result(high, low);
        });
    }

    /** The difference of two nanosecond timestamps, truncated toward zero to an interval's microseconds. */
    public static Kernel nanosecondDifference(CallSite site) {
        Kernel ofMicros = difference(site);
        return arguments -> {
            Scratch scratch = arguments.scratch();
            LongVector left = Nanoseconds.micros(arguments.vector(0), scratch);
            LongVector right = Nanoseconds.micros(arguments.vector(1), scratch);
            long[] leftRest = Nanoseconds.remainders(arguments.vector(0), left, scratch);
            long[] rightRest = Nanoseconds.remainders(arguments.vector(1), right, scratch);
            for (int row = 0; row < arguments.count(); row++) {
                int sign = Long.compare(left.values()[row], right.values()[row]);
                left.values()[row] -= sign * (leftRest[row] - rightRest[row]) < 0 ? sign : 0;
            }
            return ofMicros.apply(arguments.with(0, left).with(1, right));
        };
    }

    /** Wraps a kernel so that an {@link ArithmeticException} becomes an out-of-range error. */
    public static Kernel checked(Type result, Kernel kernel) {
        return arguments -> {
            try {
                return kernel.apply(arguments);
            } catch (ArithmeticException overflow) {
                throw outOfRange(result);
            }
        };
    }

    public static TenonException outOfRange(Type type) {
        return new TenonException(ErrorCode.OUT_OF_RANGE, "Overflow: the result is out of range for " + type);
    }

    private static Vector addToTimes(Arguments arguments, int direction) {
        long[] times = arguments.longs(0);
        long[] micros = arguments.wide(1).low();
        long[] results = arguments.newLongs();
        for (int row = 0; row < arguments.count(); row++) {
            results[row] = Calendar.timeOf(times[row] + direction * (micros[row] % MICROS_PER_DAY));
        }
        return arguments.result(results);
    }

    private static Vector addToTimestamps(Arguments arguments, long direction, @Nullable ZoneConverter zone) {
        long[] timestamps = arguments.longs(0);
        WideVector intervals = arguments.wide(1);
        long[] results = arguments.newLongs();
        for (int row = 0; row < arguments.count(); row++) {
            if (!arguments.isNull(row)) {
                results[row] = plus(
                        timestamps[row],
                        direction,
                        intervals.high()[row],
                        intervals.low()[row],
                        zone);
            }
        }
        return arguments.result(results);
    }

    /** Adds an interval, given as its two words, so many times. An overflow is an {@link ArithmeticException}. */
    public static long plus(long timestamp, long times, long high, long micros, @Nullable ZoneConverter zone) {
        long moved = shift(timestamp, times * Interval.monthsOf(high), times * Interval.daysOf(high), zone);
        return Math.addExact(moved, Math.multiplyExact(times, micros));
    }

    /** Adds months and days in local time, so the time of day is kept across a daylight saving change. */
    private static long shift(long timestamp, long months, long days, @Nullable ZoneConverter zone) {
        if (months == 0 && days == 0) {
            return timestamp;
        }
        long start = wallClock(timestamp, zone);
        long allDays =
                months == 0 ? days : days + Calendar.addMonths(Calendar.dayOf(start), months) - Calendar.dayOf(start);
        long moved = Math.addExact(start, Math.multiplyExact(allDays, MICROS_PER_DAY));
        return zone == null ? moved : zone.toInstant(moved);
    }

    private static long wallClock(long timestamp, @Nullable ZoneConverter zone) {
        return zone == null ? timestamp : zone.toWallClock(timestamp);
    }
}
