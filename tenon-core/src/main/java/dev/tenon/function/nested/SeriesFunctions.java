package dev.tenon.function.nested;

import static dev.tenon.function.FunctionDefinition.define;
import static dev.tenon.type.Type.BIGINT;
import static dev.tenon.type.Type.INTERVAL;
import static dev.tenon.type.Type.TIMESTAMP;
import static dev.tenon.type.Type.TIMESTAMP_TZ;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.function.Arguments;
import dev.tenon.function.CallSite;
import dev.tenon.function.FunctionDefinition;
import dev.tenon.function.Signature;
import dev.tenon.function.datetime.Infinities;
import dev.tenon.function.datetime.TemporalArithmetic;
import dev.tenon.function.datetime.ZoneConverter;
import dev.tenon.type.Interval;
import dev.tenon.type.Type;
import dev.tenon.vector.Capacity;
import dev.tenon.vector.ListVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Vector;
import dev.tenon.vector.WideVector;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The functions that give a list of evenly spaced integers or timestamps. */
public final class SeriesFunctions {
    /** Refused before any memory is taken, whatever the limit on that. */
    private static final long MAX_LENGTH = 100_000_000;

    private SeriesFunctions() {}

    public static List<FunctionDefinition> definitions() {
        return List.of(
                series(
                        "range([start,] stop [, step])",
                        "Integers before `stop`, from 0 unless a start is given; or timestamps, by an interval. Also a table.",
                        false),
                series("generate_series([start,] stop [, step])", "As `range`, up to and including `stop`.", true));
    }

    private static FunctionDefinition series(String usage, String description, boolean inclusive) {
        FunctionDefinition function = define(usage, description);
        for (int arity = 1; arity <= 3; arity++) {
            function.specialized(
                    new Signature(Collections.nCopies(arity, BIGINT), Type.list(BIGINT), true),
                    site -> arguments -> integers(site, arguments, inclusive));
        }
        for (Type type : List.of(TIMESTAMP, TIMESTAMP_TZ)) {
            function.specialized(
                    Signature.of(Type.list(type), type, type, INTERVAL).failing(), site -> {
                        ZoneConverter zone = type.hasTimeZone() ? site.newZone() : null;
                        return TemporalArithmetic.checked(
                                type, arguments -> timestamps(site, arguments, inclusive, zone));
                    });
        }
        return function;
    }

    private static Vector integers(CallSite site, Arguments arguments, boolean inclusive) {
        Series series = new Series(site, arguments);
        for (int row = 0; row < arguments.count(); row++) {
            if (!arguments.isNull(row)) {
                long start = arguments.arity() == 1 ? 0 : arguments.longs(0)[row];
                long stop = arguments.longs(arguments.arity() == 1 ? 0 : 1)[row];
                long step = arguments.arity() == 3 ? arguments.longs(2)[row] : 1;
                series.reserve((double) stop - start, (double) step);
                for (long value = start; isBefore(value, stop, step > 0, inclusive); value += step) {
                    series.add(value);
                    if ((value + step < value) == (step > 0)) {
                        break;
                    }
                }
            }
            series.endRow(row);
        }
        return series.build();
    }

    /** Each is the one before plus the step, as in PostgreSQL: monthly from 31 January, the days are the 28th after February. */
    private static Vector timestamps(
            CallSite site, Arguments arguments, boolean inclusive, @Nullable ZoneConverter zone) {
        Series series = new Series(site, arguments);
        WideVector steps = arguments.wide(2);
        for (int row = 0; row < arguments.count(); row++) {
            if (!arguments.isNull(row)) {
                long start = arguments.longs(0)[row];
                long stop = arguments.longs(1)[row];
                if (Infinities.isInfiniteTimestamp(start) || Infinities.isInfiniteTimestamp(stop)) {
                    throw Infinities.inSeries();
                }
                long high = steps.high()[row];
                double length = lengthOf(Interval.monthsOf(high), Interval.daysOf(high), steps.low()[row]);
                series.reserve((double) stop - start, length);
                for (long value = start;
                        isBefore(value, stop, length > 0, inclusive);
                        value = TemporalArithmetic.plus(value, 1, high, steps.low()[row], zone)) {
                    series.add(value);
                }
            }
            series.endRow(row);
        }
        return series.build();
    }

    /** About the microseconds in a step. */
    private static double lengthOf(int months, int days, long micros) {
        if ((months > 0 || days > 0 || micros > 0) && (months < 0 || days < 0 || micros < 0)) {
            throw new TenonException(
                    ErrorCode.INVALID_ARGUMENT, "The step of a series cannot have both positive and negative parts");
        }
        return ((double) months * Interval.DAYS_PER_MONTH + days) * Interval.MICROS_PER_DAY + micros;
    }

    private static boolean isBefore(long value, long stop, boolean ascending, boolean inclusive) {
        return value == stop ? inclusive : (value < stop) == ascending;
    }

    /** The lists of one batch. */
    private static final class Series {
        private final CallSite site;
        private final Arguments arguments;
        private final int[] starts;
        private final int[] ends;
        private long[] values = {};
        private int size;

        Series(CallSite site, Arguments arguments) {
            this.site = site;
            this.arguments = arguments;
            this.starts = arguments.scratch().ints(arguments.count());
            this.ends = arguments.scratch().ints(arguments.count());
        }

        void reserve(double span, double step) {
            if (step == 0) {
                throw new TenonException(ErrorCode.INVALID_ARGUMENT, "The step of " + site.name() + " cannot be 0");
            } else if (span / step > MAX_LENGTH) {
                throw new TenonException(
                        ErrorCode.LIMIT_EXCEEDED,
                        String.format(
                                Locale.ROOT,
                                "%s cannot make a list of more than %,d elements",
                                site.name(),
                                MAX_LENGTH));
            }
            ensure(size + (long) Math.max(0, span / step) + 1);
        }

        void add(long value) {
            ensure(size + 1L);
            values[size++] = value;
        }

        void endRow(int row) {
            starts[row] = row == 0 ? 0 : ends[row - 1];
            ends[row] = size;
        }

        Vector build() {
            return new ListVector(
                    site.result(),
                    arguments.count(),
                    starts,
                    ends,
                    new LongVector(size, values, null),
                    arguments.nulls());
        }

        private void ensure(long length) {
            if (length > values.length) {
                int capacity = Capacity.grown(values.length, length);
                arguments.scratch().charge((long) Long.BYTES * capacity);
                values = Arrays.copyOf(values, capacity);
            }
        }
    }
}
