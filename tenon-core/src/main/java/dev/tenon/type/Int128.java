package dev.tenon.type;

import java.math.BigInteger;
import java.nio.ByteBuffer;

/** Arithmetic on 128-bit two's complement integers that are held as a high and a low {@code long}. */
public final class Int128 {
    private Int128() {}

    public static BigInteger toBigInteger(long high, long low) {
        return fitsLong(high, low)
                ? BigInteger.valueOf(low)
                : new BigInteger(ByteBuffer.allocate(2 * Long.BYTES)
                        .putLong(high)
                        .putLong(low)
                        .array());
    }

    public static long highWord(BigInteger value) {
        return value.shiftRight(Long.SIZE).longValue();
    }

    public static boolean fitsLong(long high, long low) {
        return high == low >> 63;
    }

    /** The carry, 0 or 1, out of the low words {@code left + right}. */
    public static long carry(long left, long right) {
        return ((left & right) | ((left | right) & ~(left + right))) >>> 63;
    }

    public static int compare(long leftHigh, long leftLow, long rightHigh, long rightLow) {
        return leftHigh != rightHigh ? Long.compare(leftHigh, rightHigh) : Long.compareUnsigned(leftLow, rightLow);
    }

    public static double toDouble(long high, long low) {
        return fitsLong(high, low) ? (double) low : toBigInteger(high, low).doubleValue();
    }
}
