package dev.tenon.function.cast;

import static dev.tenon.type.Type.BOOLEAN;
import static dev.tenon.type.Type.DOUBLE;

import dev.tenon.function.arithmetic.FloatingArithmetic;
import dev.tenon.function.arithmetic.MagnitudeBound;
import dev.tenon.function.arithmetic.Rescaling;
import dev.tenon.type.ExactRange;
import dev.tenon.type.Int128;
import dev.tenon.type.Type;
import dev.tenon.vector.DoubleVector;
import dev.tenon.vector.Keys;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Vector;
import dev.tenon.vector.WideVector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;

/** Casts among numbers and booleans. */
public final class NumericCasts {
    /** Doubles hold every integer up to this one exactly. */
    static final long MAX_EXACT_DOUBLE = 1L << 53;

    private NumericCasts() {}

    /** Whether every value of one exact type is in the range of the other, even after rounding. */
    static boolean alwaysFits(Type from, Type to) {
        int spareDigits = ExactRange.wholeDigits(to) - ExactRange.wholeDigits(from);
        if (to.isInteger()) {
            return spareDigits > 0;
        }
        return spareDigits >= (to.scale() < from.scale() ? 1 : 0);
    }

    static Vector convert(CastContext cast) {
        boolean fromFloating = cast.from().isFloatingPoint();
        if (cast.to().equals(BOOLEAN)) {
            return toBooleans(cast);
        }
        if (cast.to().isFloatingPoint()) {
            return fromFloating ? betweenFloating(cast) : exactToFloating(cast);
        }
        return fromFloating ? floatingToExact(cast) : betweenExact(cast);
    }

    /** Rounds to a whole number, halves away from zero. */
    public static double roundHalfAway(double value) {
        return Math.copySign(Math.floor(Math.abs(value) + Math.nextDown(0.5)), value);
    }

    /** The double nearest to ten to this power. */
    public static double powerOfTen(int exponent) {
        return exponent <= Type.MAX_LONG_PRECISION
                ? (double) ExactRange.powerOfTen(exponent)
                : Double.parseDouble("1e" + exponent);
    }

    private static Vector betweenExact(CastContext cast) {
        int addedPlaces = cast.to().scale() - cast.from().scale();
        Vector rounded = Rescaling.down(cast.input(), Math.max(0, -addedPlaces), RoundingMode.HALF_UP, cast.scratch());
        if (addedPlaces <= 0 && alwaysFits(cast.from(), cast.to())) {
            return rounded;
        }
        return Rescaling.up(rounded, Math.max(0, addedPlaces), cast.to(), cast.scratch(), cast::reject)
                .withNulls(cast.nulls());
    }

    private static Vector exactToFloating(CastContext cast) {
        int count = cast.count();
        int scale = cast.from().scale();
        double[] results = cast.scratch().doubles(count);
        if (!(cast.input() instanceof LongVector longs && divideSmall(longs, scale, results))) {
            WideVector wide = WideVector.of(cast.input(), cast.scratch());
            double power = powerOfTen(scale);
            for (int row = 0; row < count; row++) {
                results[row] = toDouble(wide.high()[row], wide.low()[row], scale, power);
            }
        }
        return new DoubleVector(count, FloatingArithmetic.roundTo(cast.to(), results, count), cast.nulls());
    }

    /**
     * The fast path from decimals to doubles. Returns false if some value may have been rounded twice: to a double, and
     * again by the division.
     */
    private static boolean divideSmall(LongVector longs, int scale, double[] results) {
        long[] values = longs.values();
        if (scale == 0) {
            for (int row = 0; row < longs.size(); row++) {
                results[row] = (double) values[row];
            }
            return true;
        }
        double power = powerOfTen(scale);
        long seen = 0;
        for (int row = 0; row < longs.size(); row++) {
            results[row] = (double) values[row] / power;
            seen |= MagnitudeBound.of(values[row]);
        }
        return MagnitudeBound.within(seen, MAX_EXACT_DOUBLE);
    }

    /**
     * Converts the whole part and the fraction of a large value separately, so that 2.000000000000000000 gives exactly
     * 2.
     */
    private static double toDouble(long high, long low, int scale, double power) {
        if (Int128.fitsLong(high, low) && low >= -MAX_EXACT_DOUBLE && low <= MAX_EXACT_DOUBLE) {
            return (double) low / power;
        }
        if (Int128.fitsLong(high, low) && scale <= Type.MAX_LONG_PRECISION) {
            long whole = low / ExactRange.powerOfTen(scale);
            return (double) whole + (double) (low % ExactRange.powerOfTen(scale)) / power;
        }
        BigInteger[] parts = Int128.toBigInteger(high, low).divideAndRemainder(BigInteger.TEN.pow(scale));
        return parts[0].doubleValue() + parts[1].doubleValue() / power;
    }

    /** Rounds halves to even for an integer type, and away from zero for a decimal. */
    private static Vector floatingToExact(CastContext cast) {
        double[] values = ((DoubleVector) cast.input()).values();
        double power = powerOfTen(cast.to().scale());
        boolean toInteger = cast.to().isInteger();
        ExactVectorBuilder results = new ExactVectorBuilder(cast);
        for (int row = 0; row < cast.count(); row++) {
            double rounded = toInteger ? Math.rint(values[row]) : roundHalfAway(values[row] * power);
            if (Math.abs(rounded) < 0x1p63) {
                results.set(row, (long) rounded);
            } else {
                results.set(row, Double.isFinite(rounded) ? new BigDecimal(rounded).toBigInteger() : null);
            }
        }
        return results.build();
    }

    private static Vector betweenFloating(CastContext cast) {
        if (cast.to().equals(DOUBLE)) {
            return cast.input();
        }
        double[] values = ((DoubleVector) cast.input()).values();
        double[] results = cast.scratch().doubles(cast.count());
        for (int row = 0; row < cast.count(); row++) {
            results[row] = (float) values[row];
            if (Double.isInfinite(results[row]) && Double.isFinite(values[row])) {
                cast.reject(row);
            }
        }
        return new DoubleVector(cast.count(), results, cast.nulls());
    }

    private static Vector toBooleans(CastContext cast) {
        Vector canonical = Keys.canonical(cast.from(), cast.input(), cast.scratch());
        WideVector wide = WideVector.of(canonical, cast.scratch());
        long[] results = cast.scratch().longs(wide.size());
        for (int row = 0; row < wide.size(); row++) {
            results[row] = (wide.high()[row] | wide.low()[row]) == 0 ? 0 : 1;
        }
        return new LongVector(wide.size(), results, wide.nulls());
    }
}
