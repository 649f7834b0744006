package dev.tenon.function.text;

import dev.tenon.type.ExactRange;
import dev.tenon.type.Type;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/** Formats a double or a float with the fewest digits that parse back to the same number. */
public final class FloatingText {
    /** Numbers from 10^-4 to below 10^16 are written with no exponent. */
    private static final int MIN_PLAIN_EXPONENT = -4;

    private static final int MAX_PLAIN_EXPONENT = 15;
    private static final double MIN_PLAIN = 1e-4;

    /** Below these, every digit before the point is needed. */
    private static final double MAX_SCALED_DOUBLE = 1e15;

    private static final double MAX_SCALED_FLOAT = 1e7;

    private FloatingText() {}

    public static void write(double value, boolean isFloat, TextBuilder text) {
        if (Double.isNaN(value)) {
            text.appendAscii("nan");
            return;
        }
        if (Double.doubleToRawLongBits(value) < 0) {
            text.append('-');
        }
        double magnitude = Math.abs(value);
        if (Double.isInfinite(magnitude)) {
            text.appendAscii("inf");
            return;
        }
        int places = fewestPlaces(magnitude, isFloat);
        if (places > 0) {
            text.appendNumber(digits(magnitude, places), places + 1).insertPoint(places);
        } else {
            writeDigits(searchShortest(magnitude, isFloat), text);
        }
    }

    /** The decimal that {@link #write} prints for a finite number. */
    public static BigDecimal shortest(double value, boolean isFloat) {
        double magnitude = Math.abs(value);
        int places = fewestPlaces(magnitude, isFloat);
        BigDecimal decimal =
                places > 0 ? BigDecimal.valueOf(digits(magnitude, places), places) : searchShortest(magnitude, isFloat);
        return value < 0 ? decimal.negate() : decimal;
    }

    /**
     * The fewest decimal places that round-trip, found without allocation; 0 if the number is too small or large for
     * this method.
     */
    private static int fewestPlaces(double magnitude, boolean isFloat) {
        if ((magnitude < MIN_PLAIN && magnitude != 0)
                || magnitude >= (isFloat ? MAX_SCALED_FLOAT : MAX_SCALED_DOUBLE)) {
            return 0;
        }
        for (int places = 1; places <= Type.MAX_LONG_PRECISION; places++) {
            double read = NumberParser.divide(digits(magnitude, places), (double) ExactRange.powerOfTen(places));
            if ((isFloat ? (float) read : read) == magnitude) {
                return places;
            }
        }
        return 0;
    }

    /** The unscaled digits of the number, rounded to this many places. */
    private static long digits(double magnitude, int places) {
        double power = (double) ExactRange.powerOfTen(places);
        double whole = Math.rint(magnitude * power);
        return (long) whole + (long) Math.rint(Math.fma(magnitude, power, -whole));
    }

    /** Shortens Java's own text, which round-trips but before Java 19 may have a digit too many. */
    private static BigDecimal searchShortest(double magnitude, boolean isFloat) {
        BigDecimal exact = new BigDecimal(magnitude);
        BigDecimal best = new BigDecimal(isFloat ? Float.toString((float) magnitude) : Double.toString(magnitude))
                .stripTrailingZeros();
        for (int digits = best.precision(); digits > 0; digits--) {
            BigDecimal rounded = exact.round(new MathContext(digits, RoundingMode.HALF_EVEN));
            if (rounded.compareTo(best) != 0 && (isFloat ? rounded.floatValue() : rounded.doubleValue()) != magnitude) {
                break;
            }
            best = rounded;
        }
        return best.stripTrailingZeros();
    }

    private static void writeDigits(BigDecimal number, TextBuilder text) {
        int exponent = number.precision() - number.scale() - 1;
        if (exponent >= MIN_PLAIN_EXPONENT && exponent <= MAX_PLAIN_EXPONENT) {
            text.appendAscii(number.toPlainString()).appendAscii(number.scale() > 0 ? "" : ".0");
            return;
        }
        text.appendNumber(number.unscaledValue().longValue());
        if (number.precision() > 1) {
            text.insertPoint(number.precision() - 1);
        }
        text.appendAscii(exponent < 0 ? "e" : "e+").appendNumber(exponent, 2);
    }
}
