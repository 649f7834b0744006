package dev.tenon.format.common;

import dev.tenon.vector.Bytes;

/** Checks that bytes from a file are UTF-8, which every kernel takes for granted of a VARCHAR. */
public final class Utf8Validator {
    private static final long HIGH_BITS = 0x8080808080808080L;

    private Utf8Validator() {}

    public static boolean isAscii(byte[] bytes, int start, int end) {
        long seen = 0;
        int position = start;
        for (; position < end - 7; position += Long.BYTES) {
            seen |= Bytes.getLong(bytes, position);
        }
        return ((seen | Bytes.getPartialLong(bytes, position, end - position)) & HIGH_BITS) == 0;
    }

    public static boolean isValid(byte[] bytes, int start, int end) {
        if (isAscii(bytes, start, end)) {
            return true;
        }
        int position = start;
        while (position < end) {
            int length = bytes[position] >= 0 ? 1 : sequenceLength(bytes, position, end);
            if (length == 0) {
                return false;
            }
            position += length;
        }
        return true;
    }

    /** The length of the character of several bytes that starts here, or 0 if it is cut short, overlong or no character. */
    private static int sequenceLength(byte[] bytes, int start, int end) {
        int length = Integer.numberOfLeadingZeros(~bytes[start] << 24);
        if (length < 2 || length > 4 || length > end - start) {
            return 0;
        }
        int codePoint = bytes[start] & (0x7F >> length);
        for (int i = 1; i < length; i++) {
            if ((bytes[start + i] & 0xC0) != 0x80) {
                return 0;
            }
            codePoint = (codePoint << 6) | (bytes[start + i] & 0x3F);
        }
        int least = length == 2 ? 0x80 : length == 3 ? 0x800 : Character.MIN_SUPPLEMENTARY_CODE_POINT;
        boolean surrogate = codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE;
        return codePoint >= least && codePoint <= Character.MAX_CODE_POINT && !surrogate ? length : 0;
    }
}
