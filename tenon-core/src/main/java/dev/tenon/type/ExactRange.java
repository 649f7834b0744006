package dev.tenon.type;

import java.math.BigInteger;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The range of stored (unscaled) integers that an integer or decimal type allows. */
public final class ExactRange {
    private static final long[] POWERS_OF_TEN = LongStream.iterate(1, power -> power * 10)
            .limit(Type.MAX_LONG_PRECISION + 1)
            .toArray();

    private static final List<ExactRange> DECIMALS = IntStream.rangeClosed(0, Type.MAX_PRECISION)
            .mapToObj(precision -> BigInteger.TEN.pow(precision).subtract(BigInteger.ONE))
            .map(largest -> new ExactRange(largest.negate(), largest))
            .toList();

    private static final ExactRange BITS_8 = ofBits(8);
    private static final ExactRange BITS_16 = ofBits(16);
    private static final ExactRange BITS_32 = ofBits(32);
    private static final ExactRange BITS_64 = ofBits(64);
    private static final ExactRange BITS_128 = ofBits(128);

    private final long minHigh;
    private final long minLow;
    private final long maxHigh;
    private final long maxLow;

    private ExactRange(BigInteger min, BigInteger max) {
        minHigh = Int128.highWord(min);
        minLow = min.longValue();
        maxHigh = Int128.highWord(max);
        maxLow = max.longValue();
    }

    public static boolean isExact(Type type) {
        return type.isInteger() || type.isDecimal();
    }

    public static ExactRange of(Type type) {
        return switch (type.kind()) {
            case TINYINT -> BITS_8;
            case SMALLINT -> BITS_16;
            case INTEGER -> BITS_32;
            case BIGINT -> BITS_64;
            case HUGEINT -> BITS_128;
            case DECIMAL -> DECIMALS.get(type.precision());
            default -> throw type.unexpectedIn("exact arithmetic");
        };
    }

    /** The number of digits in the type's largest value. */
    public static int digits(Type type) {
        return switch (type.kind()) {
            case BOOLEAN -> 1;
            case TINYINT -> 3;
            case SMALLINT -> 5;
            case INTEGER -> 10;
            case BIGINT -> 19;
            case HUGEINT -> 39;
            case DECIMAL -> type.precision();
            default -> throw type.unexpectedIn("exact arithmetic");
        };
    }

    public static int wholeDigits(Type type) {
        return digits(type) - type.scale();
    }

    /** For exponents up to {@link Type#MAX_LONG_PRECISION}. */
    public static long powerOfTen(int exponent) {
        return POWERS_OF_TEN[exponent];
    }

    /** The largest value in the range that fits a {@code long}. Its negation is in the range too. */
    public long maxLong() {
        return Int128.fitsLong(maxHigh, maxLow) ? maxLow : Long.MAX_VALUE;
    }

    public boolean contains(long value) {
        return contains(value >> 63, value);
    }

    public boolean contains(long high, long low) {
        return Int128.compare(high, low, minHigh, minLow) >= 0 && Int128.compare(high, low, maxHigh, maxLow) <= 0;
    }

    public boolean contains(BigInteger value) {
        return value.bitLength() < 2 * Long.SIZE && contains(Int128.highWord(value), value.longValue());
    }

    private static ExactRange ofBits(int bits) {
        BigInteger half = BigInteger.ONE.shiftLeft(bits - 1);
        return new ExactRange(half.negate(), half.subtract(BigInteger.ONE));
    }
}
