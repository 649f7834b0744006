package dev.tenon.function;

import dev.tenon.function.text.FloatingText;
import dev.tenon.function.text.NumberParser;
import dev.tenon.function.text.TextBuilder;
import dev.tenon.type.ExactRange;
import dev.tenon.type.Type;
import dev.tenon.type.Values;
import dev.tenon.vector.Bytes;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.DoubleVector;
import dev.tenon.vector.Scratch;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/**
 * The encoding of {@link Type#DECFLOAT}: numbers of any size and scale, as bytes that compare in numeric order.
 *
 * <pre>
 * nearest double   8 bytes, in {@link Values#sortable} order
 * offset           2 bytes: the number less that double, rounded down and clamped
 * exponent, digits of the number, only if the first two do not add up to it; inverted for a negative number
 * </pre>
 *
 * <p>Every double, every BIGINT and every decimal of up to 15 digits thus takes ten bytes and needs no BigDecimal
 * arithmetic. A floating-point fraction counts as the shortest decimal that reads back as it, which is how it prints,
 * so {@code 0.1e0} equals {@code 0.1}. A whole floating-point number counts as its exact value.
 */
public final class DecFloat {
    /** Distinct decimals of up to this many digits convert to distinct doubles. */
    public static final int DOUBLE_DIGITS = 15;

    /** The same for floats. */
    public static final int FLOAT_DIGITS = 6;

    private static final int HEAD_BYTES = Long.BYTES + Short.BYTES;
    private static final long MAX_SHORT_DIGITS = ExactRange.powerOfTen(DOUBLE_DIGITS);

    /** Up to this value, the double nearest to a long is itself in the range of long. */
    private static final long MAX_ROUNDED_LONG = Long.MAX_VALUE - 1024;

    private DecFloat() {}

    /** Encodes a vector of doubles in one loop. */
    public static BytesVector ofDoubles(DoubleVector numbers, Scratch scratch) {
        int count = numbers.size();
        double[] values = numbers.values();
        byte[] data = scratch.bytes((long) count * HEAD_BYTES + Long.BYTES);
        int[] starts = scratch.ints(count);
        int[] ends = scratch.ints(count);
        for (int row = 0; row < count; row++) {
            starts[row] = row * HEAD_BYTES;
            ends[row] = starts[row] + HEAD_BYTES;
            Bytes.putLong(data, row * HEAD_BYTES, nearestWord(values[row]));
            Bytes.putInt(data, row * HEAD_BYTES + Long.BYTES, offsetWord(0));
        }
        return new BytesVector(count, data, starts, ends, numbers.nulls());
    }

    public static void append(double value, boolean isFloat, TextBuilder target) {
        appendHead(isFloat ? doubleOf((float) value) : value, 0, target);
    }

    /** The double that has the same DECFLOAT value as a float. */
    public static double doubleOf(float value) {
        return Float.isFinite(value) && value != Math.rint(value)
                ? FloatingText.shortest(value, true).doubleValue()
                : value;
    }

    public static void append(long unscaled, int scale, TextBuilder target) {
        if (scale == 0 && unscaled <= MAX_ROUNDED_LONG) {
            double nearest = (double) unscaled;
            appendHead(nearest, (int) (unscaled - (long) nearest), target);
        } else if (scale <= Type.MAX_LONG_PRECISION && unscaled < MAX_SHORT_DIGITS && unscaled > -MAX_SHORT_DIGITS) {
            appendHead((double) unscaled / (double) ExactRange.powerOfTen(scale), 0, target);
        } else {
            append(BigDecimal.valueOf(unscaled, scale), target);
        }
    }

    /** Encodes a number, which must be within the range of doubles. */
    public static void append(BigDecimal value, TextBuilder target) {
        BigDecimal number = value.stripTrailingZeros();
        double nearest = number.doubleValue();
        BigDecimal excess = number.subtract(decimalOf(nearest));
        BigDecimal offset = excess.max(BigDecimal.valueOf(Short.MIN_VALUE))
                .min(BigDecimal.valueOf(Short.MAX_VALUE))
                .setScale(0, RoundingMode.FLOOR);
        appendHead(nearest, offset.intValue(), target);
        if (offset.compareTo(excess) != 0 || offset.intValue() == Short.MIN_VALUE) {
            int inversion = number.signum() < 0 ? -1 : 0;
            int exponent = number.precision() - number.scale();
            target.appendWord(Short.reverseBytes((short) (exponent ^ Short.MIN_VALUE ^ inversion)), Short.BYTES);
            // The terminating zero sorts a shorter number first or, when inverted, last.
            (number.unscaledValue().abs() + "\0").chars().forEach(digit -> target.appendByte(digit ^ inversion));
        }
    }

    public static double nearestDouble(BytesVector values, int row) {
        return Values.fromSortable(
                Long.reverseBytes(Bytes.getLong(values.data(), values.starts()[row])) ^ Long.MIN_VALUE);
    }

    /** Whether the row's value is exactly its nearest double. */
    public static boolean isDouble(BytesVector values, int row) {
        return values.length(row) == HEAD_BYTES && offset(values, row) == 0;
    }

    /** The row as a long, or {@link NumberParser#NOT_PLAIN} unless it is whole and well within that range. */
    public static long plainInteger(BytesVector values, int row) {
        double nearest = nearestDouble(values, row);
        boolean isWhole = values.length(row) == HEAD_BYTES && nearest == Math.rint(nearest);
        return isWhole && Math.abs(nearest) < 0x1p63 ? (long) nearest + offset(values, row) : NumberParser.NOT_PLAIN;
    }

    /** The row's number; null for NaN and the infinities. */
    public static @Nullable BigDecimal decimal(BytesVector values, int row) {
        double nearest = nearestDouble(values, row);
        if (values.length(row) == HEAD_BYTES) {
            return Double.isFinite(nearest) ? decimalOf(nearest).add(BigDecimal.valueOf(offset(values, row))) : null;
        }
        int inversion = nearest < 0 ? -1 : 0;
        int tail = values.starts()[row] + HEAD_BYTES;
        int exponent = (short) (shortAt(values.data(), tail) ^ inversion);
        StringBuilder digits = new StringBuilder(nearest < 0 ? "-0." : "0.");
        for (int at = tail + Short.BYTES; at < values.ends()[row] - 1; at++) {
            digits.append((char) (values.data()[at] ^ inversion));
        }
        return new BigDecimal(digits.toString()).scaleByPowerOfTen(exponent);
    }

    public static void write(BytesVector values, int row, TextBuilder text) {
        BigDecimal number = decimal(values, row);
        if (number == null) {
            FloatingText.write(nearestDouble(values, row), false, text);
        } else {
            text.appendAscii(number.toPlainString());
        }
    }

    private static BigDecimal decimalOf(double value) {
        return value == Math.rint(value) ? new BigDecimal(value) : FloatingText.shortest(value, false);
    }

    private static void appendHead(double nearest, int offset, TextBuilder target) {
        target.appendWord(nearestWord(nearest), Long.BYTES);
        target.appendWord(offsetWord(offset), Short.BYTES);
    }

    /** Words are stored little-endian, so the two fields are byte-reversed to compare as big-endian. */
    private static long nearestWord(double nearest) {
        return Long.reverseBytes(Values.sortable(nearest) ^ Long.MIN_VALUE);
    }

    private static short offsetWord(int offset) {
        return Short.reverseBytes((short) (offset ^ Short.MIN_VALUE));
    }

    private static int offset(BytesVector values, int row) {
        return shortAt(values.data(), values.starts()[row] + Long.BYTES);
    }

    private static short shortAt(byte[] data, int at) {
        return (short) ((data[at] << Byte.SIZE | (data[at + 1] & 0xFF)) ^ Short.MIN_VALUE);
    }
}
