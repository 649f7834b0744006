package dev.tenon.function;

import dev.tenon.vector.Bytes;
import dev.tenon.vector.BytesVector;

/** Finds one run of bytes in another. In valid UTF-8 a match always starts and ends at a character. */
final class TextSearch {
    static final int ABSENT = -1;

    private static final long LOW_BITS = 0x0101010101010101L;

    private TextSearch() {}

    /** Where the needle of this row first occurs in the range, or {@link #ABSENT}. */
    static int indexOf(byte[] data, int start, int end, BytesVector needles, int row) {
        return indexOf(data, start, end, needles.data(), needles.starts()[row], needles.ends()[row]);
    }

    /**
     * Tries eight places at a time, and compares the whole needle only where its first and last bytes both match. It may
     * read past the range, but never past the array.
     */
    static int indexOf(byte[] data, int start, int end, byte[] needle, int needleStart, int needleEnd) {
        int length = needleEnd - needleStart;
        if (length == 0) {
            return start;
        }
        long firsts = Byte.toUnsignedLong(needle[needleStart]) * LOW_BITS;
        long lasts = Byte.toUnsignedLong(needle[needleEnd - 1]) * LOW_BITS;
        int lastPlace = end - length;
        int lastWord = Math.min(lastPlace, data.length - length - Long.BYTES + 1);
        int at = start;
        while (at <= lastWord) {
            long differences = (Bytes.getLong(data, at) ^ firsts) | (Bytes.getLong(data, at + length - 1) ^ lasts);
            for (long hits = (differences - LOW_BITS) & ~differences & Utf8.HIGH_BITS; hits != 0; hits &= hits - 1) {
                int place = at + (Long.numberOfTrailingZeros(hits) >>> 3);
                if (place <= lastPlace && Bytes.equal(data, place, place + length, needle, needleStart, needleEnd)) {
                    return place;
                }
            }
            at += Long.BYTES;
        }
        for (; at <= lastPlace; at++) {
            if (Bytes.equal(data, at, at + length, needle, needleStart, needleEnd)) {
                return at;
            }
        }
        return ABSENT;
    }
}
