package dev.tenon.function.scalar;

import dev.tenon.function.Arguments;
import dev.tenon.function.text.TextBuilder;
import dev.tenon.function.text.Utf8;
import dev.tenon.vector.Bytes;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import org.jspecify.annotations.Nullable;

/** The kernel of {@code upper} and {@code lower}. It maps each code point by itself, independently of the locale. */
final class LetterCase {
    /** The gaps between rows are converted with them while the whole is at most this many times as long as the rows. */
    private static final int MAX_SPREAD = 2;

    private LetterCase() {}

    /** Changes the case of the first argument. */
    static BytesVector change(Arguments arguments, boolean toUpper) {
        BytesVector strings = arguments.bytes(0);
        BytesVector ascii = changeAtOnce(strings, toUpper, arguments.scratch());
        return ascii == null ? changeEachRow(strings, toUpper, arguments) : ascii.withNulls(arguments.nulls());
    }

    /**
     * Converts all the bytes from the first row to the last in one loop, as suits the short strings of a file's page. Null if
     * the rows lie far apart, or if some byte is not ASCII.
     */
    private static @Nullable BytesVector changeAtOnce(BytesVector strings, boolean toUpper, Scratch scratch) {
        int count = strings.size();
        int from = Integer.MAX_VALUE;
        int to = 0;
        for (int row = 0; row < count; row++) {
            from = Math.min(from, strings.starts()[row]);
            to = Math.max(to, strings.ends()[row]);
        }
        int length = to - from;
        if (length < Long.BYTES || length > MAX_SPREAD * strings.stringBytes()) {
            return null;
        }
        byte[] data = strings.data();
        int last = length - Long.BYTES;
        long seen = Bytes.getLong(data, from + last);
        for (int at = 0; at < last; at += Long.BYTES) {
            seen |= Bytes.getLong(data, from + at);
        }
        if ((seen & Utf8.HIGH_BITS) != 0) {
            return null;
        }
        byte[] changed = scratch.bytes(length);
        for (int at = 0; at < last; at += Long.BYTES) {
            Bytes.putLong(changed, at, changeAscii(Bytes.getLong(data, from + at), toUpper));
        }
        Bytes.putLong(changed, last, changeAscii(Bytes.getLong(data, from + last), toUpper));
        return new BytesVector(
                count,
                changed,
                Rows.shifted(strings.starts(), count, -from, scratch),
                Rows.shifted(strings.ends(), count, -from, scratch),
                null);
    }

    private static BytesVector changeEachRow(BytesVector strings, boolean toUpper, Arguments arguments) {
        byte[] data = strings.data();
        TextBuilder text = arguments.newText();
        for (int row = 0; row < strings.size(); row++) {
            int end = arguments.isNull(row) ? 0 : strings.ends()[row];
            int at = strings.starts()[row];
            while (at < end) {
                int length = Math.min(end - at, Long.BYTES);
                long word = length == Long.BYTES ? Bytes.getLong(data, at) : Bytes.getPartialLong(data, at, length);
                if ((word & Utf8.HIGH_BITS) == 0) {
                    text.appendWord(changeAscii(word, toUpper), length);
                    at += length;
                } else {
                    int next = Utf8.next(data, at, end);
                    int character = Utf8.codePoint(data, at, next);
                    text.appendCodePoint(toUpper ? Character.toUpperCase(character) : Character.toLowerCase(character));
                    at = next;
                }
            }
            text.endRow();
        }
        return arguments.result(text);
    }

    /**
     * Changes the case of eight ASCII bytes at once. Each sum sets the high bit of the bytes at or above its bound;
     * shifted right by two, that bit is the case bit.
     */
    private static long changeAscii(long word, boolean toUpper) {
        long fromFirst = word + Utf8.LOW_BITS * (0x80 - (toUpper ? 'a' : 'A'));
        long pastLast = word + Utf8.LOW_BITS * (0x7F - (toUpper ? 'z' : 'Z'));
        return word ^ ((fromFirst & ~pastLast & Utf8.HIGH_BITS) >>> 2);
    }
}
