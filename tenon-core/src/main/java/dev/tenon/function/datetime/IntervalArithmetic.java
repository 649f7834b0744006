package dev.tenon.function.datetime;

import static dev.tenon.type.Interval.MICROS_PER_DAY;
import static dev.tenon.type.Type.BIGINT;
import static dev.tenon.type.Type.INTERVAL;

import dev.tenon.function.Arguments;
import dev.tenon.function.Kernel;
import dev.tenon.function.arithmetic.ArithmeticOperator;
import dev.tenon.type.Int128;
import dev.tenon.type.Interval;
import dev.tenon.vector.DoubleVector;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import dev.tenon.vector.WideVector;

/**
 * The kernels of interval arithmetic, which work field by field. A fraction of a month carries into days, and a
 * fraction of a day into microseconds.
 */
public final class IntervalArithmetic {
    /** PostgreSQL, and DuckDB after it, keep six decimal places of the days that a fraction of a month gives. */
    private static final double DAY_PRECISION = 1e6;

    private final Arguments arguments;
    private final long[] high;
    private final long[] low;

    private IntervalArithmetic(Arguments arguments) {
        this.arguments = arguments;
        high = arguments.newLongs();
        low = arguments.newLongs();
    }

    /** Adds two intervals or, with a direction of -1, subtracts the second. */
    public static Kernel sum(long direction) {
        return arguments -> {
            WideVector left = arguments.wide(0);
            WideVector right = arguments.wide(1);
            IntervalArithmetic results = new IntervalArithmetic(arguments);
            for (int row = 0; row < arguments.count(); row++) {
                long one = left.low()[row];
                long other = right.low()[row];
                long micros = one + direction * other;
                results.refuseIf(((one ^ micros) & (direction > 0 ? other ^ micros : one ^ other)) < 0, row);
                results.set(
                        row,
                        months(left, row) + direction * months(right, row),
                        days(left, row) + direction * days(right, row),
                        micros);
            }
            return results.build();
        };
    }

    public static Vector negate(Arguments arguments) {
        Vector minusOnes = Vectors.repeat(BIGINT, -1L, arguments.count(), arguments.scratch());
        return multiply(
                Arguments.propagatingNulls(arguments.count(), arguments.scratch(), arguments.vector(0), minusOnes));
    }

    /** The kernel of {@code INTERVAL n unit}: multiplies the unit by its argument. */
    public static Kernel of(Interval unit) {
        return arguments -> {
            Vector units = Vectors.repeat(INTERVAL, unit, arguments.count(), arguments.scratch());
            Arguments factors =
                    Arguments.propagatingNulls(arguments.count(), arguments.scratch(), units, arguments.vector(0));
            return arguments.vector(0) instanceof DoubleVector ? scale(factors) : multiply(factors);
        };
    }

    public static Vector multiply(Arguments arguments) {
        WideVector intervals = arguments.wide(0);
        long[] factors = arguments.longs(1);
        IntervalArithmetic results = new IntervalArithmetic(arguments);
        for (int row = 0; row < arguments.count(); row++) {
            results.set(
                    row,
                    results.product(months(intervals, row), factors[row], row),
                    results.product(days(intervals, row), factors[row], row),
                    results.product(intervals.low()[row], factors[row], row));
        }
        return results.build();
    }

    public static Vector scale(Arguments arguments) {
        WideVector intervals = arguments.wide(0);
        double[] factors = arguments.doubles(1);
        IntervalArithmetic results = new IntervalArithmetic(arguments);
        for (int row = 0; row < arguments.count(); row++) {
            double factor = factors[row];
            results.setFractional(
                    row,
                    months(intervals, row) * factor,
                    days(intervals, row) * factor,
                    intervals.low()[row] * factor);
        }
        return results.build();
    }

    public static Vector divide(Arguments arguments) {
        WideVector intervals = arguments.wide(0);
        double[] divisors = arguments.doubles(1);
        IntervalArithmetic results = new IntervalArithmetic(arguments);
        for (int row = 0; row < arguments.count(); row++) {
            double divisor = divisors[row];
            if (divisor == 0 && !arguments.isNull(row)) {
                throw ArithmeticOperator.divisionByZero();
            }
            results.setFractional(
                    row,
                    months(intervals, row) / divisor,
                    days(intervals, row) / divisor,
                    intervals.low()[row] / divisor);
        }
        return results.build();
    }

    private void setFractional(int row, double months, double days, double micros) {
        double daysOfMonth = Math.rint(months % 1 * Interval.DAYS_PER_MONTH * DAY_PRECISION) / DAY_PRECISION;
        double fraction = days % 1 + daysOfMonth % 1;
        double allMicros = Math.rint(micros + fraction % 1 * MICROS_PER_DAY);
        refuseIf(!(Math.abs(allMicros) < 0x1p63), row);
        set(row, (long) months, (long) days + (long) daysOfMonth + (long) fraction, (long) allMicros);
    }

    private long product(long part, long factor, int row) {
        refuseIf(!Int128.fitsLong(Math.multiplyHigh(part, factor), part * factor), row);
        return part * factor;
    }

    private void set(int row, long months, long days, long micros) {
        refuseIf(months != (int) months || days != (int) days, row);
        high[row] = Interval.highWord((int) months, (int) days);
        low[row] = micros;
    }

    private void refuseIf(boolean overflows, int row) {
        if (overflows && !arguments.isNull(row)) {
            throw TemporalArithmetic.outOfRange(INTERVAL);
        }
    }

    private Vector build() {
        return arguments.result(high, low);
    }

    private static long months(WideVector intervals, int row) {
        return Interval.monthsOf(intervals.high()[row]);
    }

    private static long days(WideVector intervals, int row) {
        return Interval.daysOf(intervals.high()[row]);
    }
}
