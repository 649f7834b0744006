package dev.tenon.function.arithmetic;

import static dev.tenon.type.Type.HUGEINT;

import dev.tenon.function.Arguments;
import dev.tenon.type.ExactRange;
import dev.tenon.type.Int128;
import dev.tenon.type.Type;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import dev.tenon.vector.WideVector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Changes the scale of decimals and integers, by multiplying or dividing their unscaled values by a power of ten. */
public final class Rescaling {
    private static final List<Divisor> DIVISORS = IntStream.rangeClosed(0, Type.MAX_LONG_PRECISION)
            .mapToObj(digits -> new Divisor(ExactRange.powerOfTen(digits)))
            .toList();

    private Rescaling() {}

    /** Multiplies by ten to the power {@code digits}, at most 38, and reports each row that overflows {@code type}. */
    public static Vector up(Vector values, int digits, Type type, Scratch scratch, IntConsumer overflow) {
        int count = values.size();
        if (values instanceof LongVector longs && digits <= Type.MAX_LONG_PRECISION) {
            long[] results = scratch.longs(count);
            if (new LinearMap(ExactRange.powerOfTen(digits), 0, ExactRange.of(type))
                    .apply(longs.values(), count, results)) {
                return new LongVector(count, results, values.nulls());
            }
        }
        Vector powers = Vectors.repeat(HUGEINT, BigInteger.TEN.pow(digits), count, scratch);
        return new WideArithmetic(ArithmeticOperator.MULTIPLY, type)
                .apply(Arguments.propagatingNulls(count, scratch, values, powers), overflow);
    }

    /** Divides by ten to the power {@code digits}. The mode is HALF_UP, DOWN, FLOOR or CEILING. */
    public static Vector down(Vector values, int digits, RoundingMode mode, Scratch scratch) {
        if (digits == 0) {
            return values;
        }
        return values instanceof LongVector longs && digits <= Type.MAX_LONG_PRECISION
                ? downNarrow(longs, digits, mode, scratch)
                : downWide(WideVector.of(values, scratch), digits, mode, scratch);
    }

    private static Vector downNarrow(LongVector longs, int digits, RoundingMode mode, Scratch scratch) {
        Divisor divisor = DIVISORS.get(digits);
        long power = ExactRange.powerOfTen(digits);
        // The quotient moves away from zero when the remainder is beyond these.
        long above = mode == RoundingMode.HALF_UP ? power / 2 - 1 : mode == RoundingMode.CEILING ? 0 : power;
        long below = mode == RoundingMode.HALF_UP ? 1 - power / 2 : mode == RoundingMode.FLOOR ? 0 : -power;
        long[] values = longs.values();
        long[] results = scratch.longs(longs.size());
        for (int row = 0; row < longs.size(); row++) {
            long quotient = divisor.quotient(values[row]);
            long remainder = values[row] - quotient * power;
            results[row] = quotient + ((above - remainder) >>> 63) - ((remainder - below) >>> 63);
        }
        return new LongVector(longs.size(), results, longs.nulls());
    }

    private static Vector downWide(WideVector wide, int digits, RoundingMode mode, Scratch scratch) {
        long[] high = scratch.longs(wide.size());
        long[] low = scratch.longs(wide.size());
        for (int row = 0; row < wide.size(); row++) {
            BigInteger rounded = new BigDecimal(Int128.toBigInteger(wide.high()[row], wide.low()[row]), digits)
                    .setScale(0, mode)
                    .unscaledValue();
            high[row] = Int128.highWord(rounded);
            low[row] = rounded.longValue();
        }
        return new WideVector(wide.size(), high, low, wide.nulls()).narrowed();
    }
}
