package dev.tenon.function.text;

import dev.tenon.type.ExactRange;
import dev.tenon.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Parses numbers from text. Plain digits are read directly from the bytes; rarer forms, such as exponents, go through a
 * String.
 */
public final class NumberParser {
    /** Returned if the text is not plain digits, or its value does not fit a {@code long}. */
    public static final long NOT_PLAIN = Long.MIN_VALUE;

    private static final long MAX_BEFORE_DIGIT = (Long.MAX_VALUE - 9) / 10;

    /** Values up to this one round to a double that is still in the range of {@code long}. */
    private static final long MAX_PLAIN_DOUBLE = 1L << 62;

    /** Longer text is rejected, since parsing a big number takes quadratic time. */
    private static final int MAX_LENGTH = 2000;

    private static final Pattern GROUP_SEPARATOR = Pattern.compile("(?<=\\d)_(?=\\d)");
    private static final Pattern NUMBER = Pattern.compile("[+-]?(\\d++\\.?\\d*+|\\.\\d++)(e[+-]?\\d{1,9})?");
    private static final Pattern OTHER_BASE = Pattern.compile("0x[0-9a-f]+|0b[01]+");

    private NumberParser() {}

    /**
     * Parses {@code [sign] digits [. digits]} as an unscaled value at this scale; {@link #NOT_PLAIN} if that is not
     * exact.
     */
    public static long plain(byte[] data, int start, int end, int scale) {
        boolean negative = start < end && data[start] == '-';
        int first = negative ? start + 1 : start;
        int point = -1;
        long value = 0;
        for (int at = first; at < end; at++) {
            int digit = data[at] - '0';
            if (digit >= 0 && digit <= 9 && value <= MAX_BEFORE_DIGIT) {
                value = value * 10 + digit;
            } else if (data[at] == '.' && point < 0) {
                point = at;
            } else {
                return NOT_PLAIN;
            }
        }
        int missingPlaces = point < 0 ? scale : scale - (end - point - 1);
        if (end - first == (point < 0 ? 0 : 1) || missingPlaces < 0) {
            return NOT_PLAIN;
        }
        for (; missingPlaces > 0; missingPlaces--) {
            if (value > MAX_BEFORE_DIGIT) {
                return NOT_PLAIN;
            }
            value *= 10;
        }
        return negative ? -value : value;
    }

    /** The number of characters after the last point; 0 if there is no point. */
    public static int places(byte[] data, int start, int end) {
        int point = end - 1;
        while (point >= start && data[point] != '.') {
            point--;
        }
        return point < start ? 0 : end - point - 1;
    }

    /** Parses plain digits as a double. Returns NaN if the text needs the slow path. */
    public static double plainDouble(byte[] data, int start, int end) {
        int places = places(data, start, end);
        long digits = places > Type.MAX_LONG_PRECISION ? NOT_PLAIN : plain(data, start, end, places);
        if (digits < -MAX_PLAIN_DOUBLE || digits > MAX_PLAIN_DOUBLE) {
            return Double.NaN;
        }
        return digits == 0 && data[start] == '-' ? -0.0 : divide(digits, (double) ExactRange.powerOfTen(places));
    }

    /**
     * The correctly rounded quotient. Digits that a double cannot hold are rounded before the division, so the errors
     * of both steps are added back. The remaining error is far smaller than the distance of any such quotient from a
     * tie between two doubles.
     */
    static double divide(long digits, double power) {
        double rounded = (double) digits;
        double quotient = rounded / power;
        long lost = digits - (long) rounded;
        return lost == 0 ? quotient : quotient + (Math.fma(-quotient, power, rounded) + (double) lost) / power;
    }

    /**
     * Parses a finite number in any form, or returns null. {@code anyBase} also allows {@code 0x1F} and {@code 0b101}.
     */
    public static @Nullable BigDecimal number(String written, boolean anyBase) {
        String text = normalized(written);
        if (anyBase && OTHER_BASE.matcher(text).matches()) {
            return new BigDecimal(new BigInteger(text.substring(2), text.charAt(1) == 'x' ? 16 : 2));
        }
        return NUMBER.matcher(text).matches() ? new BigDecimal(text) : null;
    }

    /**
     * Parses a number in any form to the type's unscaled value, rounded half away from zero. Returns null if the text
     * is not a number or is far out of range.
     */
    public static @Nullable BigInteger exact(String written, Type type) {
        BigDecimal number = number(written, type.isInteger());
        if (number == null) {
            return null;
        }
        int storedDigits = number.precision() - number.scale() + type.scale();
        if (number.signum() == 0 || storedDigits < 0) {
            return BigInteger.ZERO;
        }
        return storedDigits > ExactRange.digits(type)
                ? null
                : number.setScale(type.scale(), RoundingMode.HALF_UP).unscaledValue();
    }

    /** Parses a double in any form, or returns null. */
    public static @Nullable Double floating(String written) {
        String text = normalized(written);
        return switch (text) {
            case "nan", "+nan", "-nan" -> Double.NaN;
            case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
            case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
            default -> NUMBER.matcher(text).matches() ? Double.valueOf(text) : null;
        };
    }

    private static String normalized(String written) {
        String text = written.strip().toLowerCase(Locale.ROOT);
        if (text.length() > MAX_LENGTH) {
            return "";
        }
        return text.indexOf('_') < 0 ? text : GROUP_SEPARATOR.matcher(text).replaceAll("");
    }
}
