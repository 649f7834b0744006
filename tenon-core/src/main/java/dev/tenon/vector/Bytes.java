package dev.tenon.vector;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Reads, writes and compares byte arrays a 64-bit word at a time. */
public final class Bytes {
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    private static final long LOW_SEVEN_BITS = 0x7F7F7F7F7F7F7F7FL;

    private Bytes() {}

    /** Eight bytes, the first in the lowest bits. */
    public static long getLong(byte[] bytes, int offset) {
        return (long) LONGS.get(bytes, offset);
    }

    public static int getInt(byte[] bytes, int offset) {
        return (int) INTS.get(bytes, offset);
    }

    public static void putInt(byte[] bytes, int offset, int value) {
        INTS.set(bytes, offset, value);
    }

    public static void putLong(byte[] bytes, int offset, long value) {
        LONGS.set(bytes, offset, value);
    }

    /** As {@link #getLong} for fewer than eight bytes, with zeros above them. */
    public static long getPartialLong(byte[] bytes, int offset, int length) {
        if (offset <= bytes.length - Long.BYTES) {
            return getLong(bytes, offset) & ((1L << (length * Byte.SIZE)) - 1);
        }
        long word = 0;
        for (int i = length - 1; i >= 0; i--) {
            word = (word << Byte.SIZE) | Byte.toUnsignedLong(bytes[offset + i]);
        }
        return word;
    }

    /** Sets the high bit of each byte that is zero, and no other. */
    public static long zeroBytes(long word) {
        return ~(((word & LOW_SEVEN_BITS) + LOW_SEVEN_BITS) | word | LOW_SEVEN_BITS);
    }

    /** Packs the high bit of each byte into the low eight bits. No other bit may be set. */
    public static long bitPerByte(long highBits) {
        return (highBits * 0x0002040810204081L) >>> 56;
    }

    public static boolean equal(byte[] left, int leftStart, int leftEnd, byte[] right, int rightStart, int rightEnd) {
        int length = leftEnd - leftStart;
        if (length != rightEnd - rightStart) {
            return false;
        }
        if (length < Long.BYTES) {
            return getPartialLong(left, leftStart, length) == getPartialLong(right, rightStart, length);
        }
        for (int i = 0; i < length - Long.BYTES; i += Long.BYTES) {
            if (getLong(left, leftStart + i) != getLong(right, rightStart + i)) {
                return false;
            }
        }
        return getLong(left, leftEnd - Long.BYTES) == getLong(right, rightEnd - Long.BYTES);
    }
}
