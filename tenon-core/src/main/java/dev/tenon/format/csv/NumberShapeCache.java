package dev.tenon.format.csv;

import dev.tenon.vector.Bytes;
import dev.tenon.vector.Hashing;

/**
 * A small hash cache of the shapes of short cells: their text with all digits made equal, except a leading zero. Cells
 * of one shape change a {@link NumberShape} in the same way, and a column has few shapes, so most cells need not be
 * parsed.
 */
final class NumberShapeCache {
    /** The heap size of one. */
    static final int BYTES = 1100;

    private static final int SLOT_BITS = 6;
    private static final long ONES = 0x0101010101010101L;
    private static final long HIGH_NIBBLES = 0xF0F0F0F0F0F0F0F0L;

    private final long[] fronts = new long[1 << SLOT_BITS];
    private final long[] backs = new long[1 << SLOT_BITS];

    /**
     * Records the cell's shape, and returns whether it was cached. The cell must be followed by a word of slack.
     *
     * @param withEnding whether zeros at the end are part of the shape
     */
    boolean repeats(byte[] data, int start, int end, boolean withEnding) {
        int length = end - start;
        if (length == 0 || length >= 2 * Long.BYTES) {
            return false;
        }
        boolean isShort = length < Long.BYTES;
        long first = isShort ? Bytes.getPartialLong(data, start, length) : Bytes.getLong(data, start);
        // A zero matters in the first two bytes, since one of them may be a sign.
        long zeros = Bytes.zeroBytes(first ^ ('0' * ONES))
                & ((first & 0xFF) == '-' || (first & 0xFF) == '+' ? 0x8080 : 0x80);
        long front = shape(first) | (zeros >>> 7);
        long back = (isShort ? 0 : shape(Bytes.getPartialLong(data, start + Long.BYTES, length - Long.BYTES)))
                | ((long) length << 56)
                | (withEnding ? ending(data, start, end) << 60 : 0);
        int slot = (int) (((front + back * Hashing.GOLDEN) * Hashing.GOLDEN) >>> -SLOT_BITS);
        boolean seen = fronts[slot] == front && backs[slot] == back;
        fronts[slot] = front;
        backs[slot] = back;
        // The shape misses a leading zero after a space or a multi-byte sign, and a trailing zero before a space.
        return seen && data[start] > ' ' && (!withEnding || data[end - 1] > ' ');
    }

    /** 0 if the last digit is no zero, 2 if all after the last mark are zeros, and else 1. */
    private static long ending(byte[] data, int start, int end) {
        int last = end - 1;
        while (last > start && data[last] == '0') {
            last--;
        }
        return last == end - 1 ? 0 : data[last] < '0' ? 2 : 1;
    }

    /** Turns each digit into the digit 0. */
    private static long shape(long word) {
        long nibbles = word & ~HIGH_NIBBLES;
        long digits = Bytes.zeroBytes(((word & HIGH_NIBBLES) ^ ('0' * ONES)) | ((nibbles + 6 * ONES) & HIGH_NIBBLES));
        return word & ~((digits >>> 7) * 0x0F);
    }
}
