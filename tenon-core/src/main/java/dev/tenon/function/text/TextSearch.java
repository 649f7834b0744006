package dev.tenon.function.text;

import dev.tenon.error.Cancellation;
import dev.tenon.vector.Bytes;
import dev.tenon.vector.BytesVector;

/** Substring search on bytes. In valid UTF-8, a match always starts and ends at a character boundary. */
public final class TextSearch {
    public static final int ABSENT = -1;

    private TextSearch() {}

    /** Where the needle of this row first occurs in the range, or {@link #ABSENT}. */
    public static int indexOf(
            byte[] data, int start, int end, BytesVector needles, int row, Cancellation cancellation) {
        return indexOf(data, start, end, needles.data(), needles.starts()[row], needles.ends()[row], cancellation);
    }

    /**
     * Tests eight positions at a time, and compares the whole needle only where both its first and last bytes match. It
     * may read past the range, but never past the array.
     */
    public static int indexOf(
            byte[] data, int start, int end, byte[] needle, int needleStart, int needleEnd, Cancellation cancellation) {
        int length = needleEnd - needleStart;
        if (length == 0) {
            return start;
        }
        long firsts = Byte.toUnsignedLong(needle[needleStart]) * Utf8.LOW_BITS;
        long lasts = Byte.toUnsignedLong(needle[needleEnd - 1]) * Utf8.LOW_BITS;
        int lastPlace = end - length;
        int lastWord = Math.min(lastPlace, data.length - length - Long.BYTES + 1);
        int at = start;
        while (at <= lastPlace) {
            at = nextCandidate(data, at, lastWord, length - 1, firsts, lasts);
            if (at <= lastPlace && Bytes.equal(data, at, at + length, needle, needleStart, needleEnd)) {
                return at;
            }
            // Near misses can cost the length of the text times that of the needle.
            cancellation.check();
            at++;
        }
        return ABSENT;
    }

    /** Whether two rows of a vector hold the same bytes. */
    public static boolean rowsEqual(BytesVector strings, int row, int other) {
        int[] starts = strings.starts();
        int[] ends = strings.ends();
        return Bytes.equal(strings.data(), starts[row], ends[row], strings.data(), starts[other], ends[other]);
    }

    /**
     * The first position where both bytes match, or else the first that is too near the array's end for an eight-byte
     * read.
     */
    private static int nextCandidate(byte[] data, int start, int lastWord, int gap, long firsts, long lasts) {
        int at = start;
        for (; at <= lastWord; at += Long.BYTES) {
            long differences = (Bytes.getLong(data, at) ^ firsts) | (Bytes.getLong(data, at + gap) ^ lasts);
            long hits = (differences - Utf8.LOW_BITS) & ~differences & Utf8.HIGH_BITS;
            if (hits != 0) {
                return at + (Long.numberOfTrailingZeros(hits) >>> 3);
            }
        }
        return at;
    }
}
