package dev.tenon.function.scalar;

import static dev.tenon.function.FunctionDefinition.define;
import static dev.tenon.type.Interval.MICROS_PER_DAY;
import static dev.tenon.type.Type.BIGINT;
import static dev.tenon.type.Type.DATE;
import static dev.tenon.type.Type.DOUBLE;
import static dev.tenon.type.Type.INTERVAL;
import static dev.tenon.type.Type.TIME;
import static dev.tenon.type.Type.TIMESTAMP;
import static dev.tenon.type.Type.TIMESTAMP_TZ;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.function.Arguments;
import dev.tenon.function.CallSite;
import dev.tenon.function.FunctionDefinition;
import dev.tenon.function.Kernel;
import dev.tenon.function.Operand;
import dev.tenon.function.Signature;
import dev.tenon.function.datetime.Calendar;
import dev.tenon.function.datetime.TemporalArithmetic;
import dev.tenon.type.Interval;
import dev.tenon.type.Type;
import dev.tenon.vector.Vector;
import dev.tenon.vector.WideVector;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The functions that build times from numbers, put them in buckets, or measure between them by the calendar. */
final class CalendarFunctions {
    /** Buckets of months are counted from the start of 2000, and others from its first Monday. */
    private static final long FIRST_YEAR = 2000;

    private static final long FIRST_MONDAY = Calendar.midnight(Calendar.day(FIRST_YEAR, 1, 3));
    private static final long MICROS_PER_MILLI = 1000;
    private static final int MONTHS = 12;
    /** Computes one row whose arguments are not NULL. An {@link ArithmeticException} means that the result is out of range. */
    private interface RowFunction {
        long apply(Arguments arguments, int row);
    }

    private CalendarFunctions() {}

    static List<FunctionDefinition> definitions() {
        return List.of(
                define("make_time(hour, minute, seconds)", "The time with these parts.")
                        .specialized(
                                Signature.of(TIME, BIGINT, BIGINT, DOUBLE).failing(),
                                each((arguments, row) -> time(arguments, 0, row))),
                define(
                                "make_timestamp(year, month, day, hour, minute, seconds)",
                                "The timestamp with these parts, or with one argument so many microseconds after 1970.")
                        .specialized(
                                Signature.of(TIMESTAMP, BIGINT).failing(),
                                each((arguments, row) -> arguments.longs(0)[row]))
                        .specialized(
                                Signature.of(TIMESTAMP, BIGINT, BIGINT, BIGINT, BIGINT, BIGINT, DOUBLE)
                                        .failing(),
                                each(CalendarFunctions::timestamp)),
                sinceEpoch(
                        define(
                                        "epoch_ms(x)",
                                        "The milliseconds from 1970 to a timestamp, or the timestamp of such a number.")
                                .specialized(
                                        Signature.of(TIMESTAMP, BIGINT).failing(),
                                        each((arguments, row) ->
                                                Math.multiplyExact(arguments.longs(0)[row], MICROS_PER_MILLI))),
                        MICROS_PER_MILLI),
                sinceEpoch(define("epoch_us(x)", "The microseconds from 1970 to a timestamp."), 1),
                define(
                                "time_bucket(width, x [, origin])",
                                "The start of the interval of this width that holds `x`. They are counted from the origin, or from 2000 for months and else from Monday, 3 January 2000, in UTC.")
                        .generic(
                                CalendarFunctions::bucketSignature,
                                site -> each((arguments, row) -> bucket(site.result(), arguments, row))
                                        .apply(site)),
                define("age(later, earlier)", "The difference as years, months, days and time.")
                        .overload(Signature.of(INTERVAL, TIMESTAMP, TIMESTAMP).failing(), CalendarFunctions::ages)
                        .generic(
                                operands -> operands.size() == 2
                                                && operands.stream()
                                                        .allMatch(operand ->
                                                                operand.type().isDateOrTimestamp())
                                        ? Signature.of(INTERVAL, TIMESTAMP, TIMESTAMP)
                                                .failing()
                                        : null,
                                site -> CalendarFunctions::ages));
    }

    private static FunctionDefinition sinceEpoch(FunctionDefinition function, long unit) {
        for (Type type : List.of(TIMESTAMP, TIMESTAMP_TZ)) {
            function.specialized(
                    Signature.of(BIGINT, type),
                    each((arguments, row) -> Math.floorDiv(arguments.longs(0)[row], unit)));
        }
        return function;
    }

    private static Function<CallSite, Kernel> each(RowFunction function) {
        return site -> arguments -> {
            long[] results = arguments.newLongs();
            for (int row = 0; row < arguments.count(); row++) {
                try {
                    results[row] = arguments.isNull(row) ? 0 : function.apply(arguments, row);
                } catch (ArithmeticException overflow) {
                    throw TemporalArithmetic.outOfRange(site.result());
                }
                if (site.result().isTimestamp() && !Calendar.isInRange(Calendar.dayOf(results[row]))) {
                    throw TemporalArithmetic.outOfRange(site.result());
                }
            }
            return arguments.result(results);
        };
    }

    private static long time(Arguments arguments, int first, int row) {
        long hour = arguments.longs(first)[row];
        long minute = arguments.longs(first + 1)[row];
        double seconds = arguments.doubles(first + 2)[row];
        double micros = Math.rint(seconds * Calendar.MICROS_PER_SECOND);
        if (hour < 0
                || hour > 23
                || minute < 0
                || minute > 59
                || Double.isNaN(micros)
                || micros < 0
                || micros >= 60.0 * Calendar.MICROS_PER_SECOND) {
            throw new TenonException(ErrorCode.OUT_OF_RANGE, "There is no time " + hour + ":" + minute + ":" + seconds);
        }
        return (hour * 60 + minute) * 60 * Calendar.MICROS_PER_SECOND + (long) micros;
    }

    private static long timestamp(Arguments arguments, int row) {
        return Math.addExact(
                Calendar.midnight(DateFunctions.dayOf(
                        arguments.longs(0)[row],
                        arguments.longs(1)[row],
                        arguments.longs(2)[row])),
                time(arguments, 3, row));
    }

    private static @Nullable Signature bucketSignature(List<Operand> operands) {
        return operands.size() < 2 || operands.size() > 3
                ? null
                : Stream.of(DATE, TIMESTAMP, TIMESTAMP_TZ)
                        .filter(type ->
                                !type.equals(DATE) || operands.get(1).type().equals(DATE))
                        .map(type -> new Signature(
                                        List.copyOf(
                                                List.of(INTERVAL, type, type).subList(0, operands.size())),
                                        type,
                                        true)
                                .match(operands))
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null);
    }

    private static long bucket(Type type, Arguments arguments, int row) {
        WideVector widths = arguments.wide(0);
        long months = Interval.monthsOf(widths.high()[row]);
        long micros = Math.addExact(
                Math.multiplyExact(Interval.daysOf(widths.high()[row]), MICROS_PER_DAY), widths.low()[row]);
        if (months < 0 || micros < 0 || (months == 0) == (micros == 0)) {
            throw new TenonException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The width of a bucket must be positive, and either whole months or have no months");
        }
        long unit = type.equals(DATE) ? MICROS_PER_DAY : 1;
        long time = arguments.longs(1)[row] * unit;
        long origin = arguments.arity() > 2 ? arguments.longs(2)[row] * unit : FIRST_MONDAY;
        if (months == 0) {
            return Math.floorDiv(
                    Math.subtractExact(time, Math.floorMod(Math.subtractExact(time, origin), micros)), unit);
        }
        long month = monthNumber(time) - Math.floorMod(monthNumber(time) - monthNumber(origin), months);
        return Math.multiplyExact(
                Calendar.day(Math.floorDiv(month, MONTHS), Math.floorMod(month, MONTHS) + 1, 1), MICROS_PER_DAY / unit);
    }

    private static long monthNumber(long timestamp) {
        long civil = Calendar.civil(Calendar.dayOf(timestamp));
        return Calendar.year(civil) * MONTHS + Calendar.month(civil) - 1;
    }
    /** As in PostgreSQL, each part is subtracted by itself, and a month that is borrowed has the days of the earlier date's. */
    private static Vector ages(Arguments arguments) {
        long[] highs = arguments.newLongs();
        long[] lows = arguments.newLongs();
        for (int row = 0; row < arguments.count(); row++) {
            long first = arguments.isNull(row) ? 0 : arguments.longs(0)[row];
            long second = arguments.isNull(row) ? 0 : arguments.longs(1)[row];
            long later = Math.max(first, second);
            long earlier = Math.min(first, second);
            long start = Calendar.civil(Calendar.dayOf(earlier));
            long time = Calendar.timeOf(later) - Calendar.timeOf(earlier);
            int days = Calendar.dayOfMonth(Calendar.civil(Calendar.dayOf(later)))
                    - Calendar.dayOfMonth(start)
                    - (time < 0 ? 1 : 0);
            int months = (int) (monthNumber(later) - monthNumber(earlier)) - (days < 0 ? 1 : 0);
            int sign = first < second ? -1 : 1;
            highs[row] = Interval.highWord(
                    sign * months,
                    sign
                            * (days < 0
                                    ? days + Calendar.monthLength(Calendar.year(start), Calendar.month(start))
                                    : days));
            lows[row] = sign * Math.floorMod(time, MICROS_PER_DAY);
        }
        return arguments.result(highs, lows);
    }
}
