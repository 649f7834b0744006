package dev.tenon.function.text;

import dev.tenon.vector.Bytes;

/** Counts and steps over characters in valid UTF-8. A character is a code point, and a position is a byte offset. */
public final class Utf8 {
    /** The lowest bit, and the highest, of each byte in a word. */
    public static final long LOW_BITS = 0x0101010101010101L;

    public static final long HIGH_BITS = 0x8080808080808080L;

    private Utf8() {}

    static boolean isContinuation(byte value) {
        return value < (byte) 0xC0;
    }

    /** The number of characters. */
    public static int length(byte[] data, int start, int end) {
        int continuations = 0;
        int at = start;
        for (; at <= end - Long.BYTES; at += Long.BYTES) {
            continuations += countContinuations(Bytes.getLong(data, at));
        }
        return end - start - continuations - countContinuations(Bytes.getPartialLong(data, at, end - at));
    }

    /** Where the character after the one at {@code at} starts. */
    public static int next(byte[] data, int at, int end) {
        int next = at + 1;
        while (next < end && isContinuation(data[next])) {
            next++;
        }
        return next;
    }

    /** Where the character before {@code at} starts. */
    public static int previous(byte[] data, int start, int at) {
        int previous = at - 1;
        while (previous > start && isContinuation(data[previous])) {
            previous--;
        }
        return previous;
    }

    /** The position so many characters after the start, or the end if there are fewer. */
    public static int skip(byte[] data, int start, int end, long characters) {
        int at = start;
        long left = characters;
        for (;
                left >= Long.BYTES && at <= end - Long.BYTES && (Bytes.getLong(data, at) & HIGH_BITS) == 0;
                left -= Long.BYTES) {
            at += Long.BYTES;
        }
        for (; left > 0 && at < end; left--) {
            at = data[at] >= 0 ? at + 1 : next(data, at, end);
        }
        return at;
    }

    /** The position so many characters before the end, or the start if there are fewer. */
    public static int skipBack(byte[] data, int start, int end, long characters) {
        int at = end;
        for (long left = characters; left > 0 && at > start; left--) {
            at = previous(data, start, at);
        }
        return at;
    }

    /** The character whose bytes are exactly this range. */
    public static int codePoint(byte[] data, int start, int end) {
        int codePoint = end - start == 1 ? data[start] & 0x7F : data[start] & (0x7F >> (end - start));
        for (int at = start + 1; at < end; at++) {
            codePoint = (codePoint << 6) | (data[at] & 0x3F);
        }
        return codePoint;
    }

    public static int skipSpace(byte[] data, int start, int end) {
        int at = start;
        while (at < end && isSpace(data[at])) {
            at++;
        }
        return at;
    }

    public static int skipSpaceBack(byte[] data, int start, int end) {
        int at = end;
        while (at > start && isSpace(data[at - 1])) {
            at--;
        }
        return at;
    }

    private static boolean isSpace(byte value) {
        return value == ' ' || (value >= '\t' && value <= '\r');
    }

    private static int countContinuations(long word) {
        return Long.bitCount(word & ~(word << 1) & HIGH_BITS);
    }
}
