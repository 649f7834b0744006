package dev.tenon.function.json;

import dev.tenon.function.text.TextBuilder;
import dev.tenon.vector.Bytes;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Scratch;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Escapes, unescapes and minifies JSON. What it is given as JSON has been validated. */
public final class JsonText {
    private static final String ESCAPE_LETTERS = "\"\\/bfnrt";
    private static final String ESCAPED_CHARACTERS = "\"\\/\b\f\n\r\t";

    /** A backslash, a u and four digits. */
    private static final int UNIT_LENGTH = 6;

    private static final long ONES = 0x0101010101010101L;
    private static final long QUOTES = ONES * '"';
    private static final long BACKSLASHES = ONES * '\\';
    private static final long SPACES = ONES * ' ';
    private static final long HIGH_BITS = ONES << 7;

    private JsonText() {}

    /** Values without space around them as SQL has them: a string without its quotes, and {@code null} as NULL. */
    public static BytesVector unquoted(BytesVector values, Scratch scratch) {
        boolean[] nulls = nulls(values, scratch);
        BytesVector inPlace = unquotedInPlace(values, nulls, scratch);
        if (inPlace != null) {
            return inPlace;
        }
        TextBuilder text = new TextBuilder(values.size(), scratch);
        for (int row = 0; row < values.size(); row++) {
            if (nulls == null || !nulls[row]) {
                if (values.data()[values.starts()[row]] == '"') {
                    unescape(values.data(), values.starts()[row] + 1, values.ends()[row] - 1, text);
                } else {
                    minify(values, row, text);
                }
            }
            text.endRow();
        }
        return text.build(nulls);
    }

    /** The same as ranges of the values' own bytes; null if some value is an object or an array, or has an escape. */
    private static @Nullable BytesVector unquotedInPlace(
            BytesVector values, boolean @Nullable [] nulls, Scratch scratch) {
        byte[] data = values.data();
        int[] starts = scratch.ints(values.size());
        int[] ends = scratch.ints(values.size());
        for (int row = 0; row < values.size(); row++) {
            int start = values.starts()[row];
            int end = nulls != null && nulls[row] ? start : values.ends()[row];
            int first = start < end ? data[start] : 0;
            if (first == '{' || first == '[' || (first == '"' && plainEnd(data, start + 1, end) != end - 1)) {
                return null;
            }
            starts[row] = first == '"' ? start + 1 : start;
            ends[row] = first == '"' ? end - 1 : end;
        }
        return new BytesVector(values.size(), data, starts, ends, nulls);
    }

    public static BytesVector minified(BytesVector values, Scratch scratch) {
        TextBuilder text = new TextBuilder(values.size(), scratch);
        for (int row = 0; row < values.size(); row++) {
            if (!values.isNull(row)) {
                minify(values, row, text);
            }
            text.endRow();
        }
        return text.build(values.nulls());
    }

    /** Flags the values without space around them that are NULL or {@code null}. */
    public static boolean @Nullable [] nulls(BytesVector values, Scratch scratch) {
        boolean[] nulls = scratch.booleans(values.size());
        boolean any = false;
        for (int row = 0; row < values.size(); row++) {
            nulls[row] = values.valueLength(row) == 0 || values.data()[values.starts()[row]] == 'n';
            any |= nulls[row];
        }
        return any ? nulls : null;
    }

    /** Appends a value without its space, and with only the escapes that it needs, so that equal strings are spelled alike. */
    static void minify(BytesVector values, int row, TextBuilder target) {
        byte[] data = values.data();
        int end = values.ends()[row];
        int copied = values.starts()[row];
        boolean inString = false;
        for (int at = copied; at < end; ) {
            if (data[at] == '\\') {
                target.append(data, copied, at);
                writeCharacter(escapedCharacter(data, at), target);
                at += escapeLength(data, at, end);
                copied = at;
            } else if (!inString && isSpace(data[at])) {
                target.append(data, copied, at++);
                copied = at;
            } else {
                inString ^= data[at++] == '"';
            }
        }
        target.append(data, copied, end);
    }

    /** Appends text as a JSON string. */
    static void quote(byte[] data, int start, int end, TextBuilder target) {
        target.append('"');
        int copied = start;
        for (int at = start; at < end; at++) {
            if (data[at] >= 0 && needsEscape(data[at])) {
                target.append(data, copied, at);
                writeCharacter(data[at], target);
                copied = at + 1;
            }
        }
        target.append(data, copied, end).append('"');
    }

    /** Appends the text between the quotes of a string. */
    public static void unescape(byte[] data, int start, int end, TextBuilder target) {
        int copied = start;
        for (int at = start; at < end; ) {
            int length = data[at] == '\\' ? escapeLength(data, at, end) : 0;
            if (length == 0) {
                at++;
            } else {
                target.append(data, copied, at).appendCodePoint(escapedCharacter(data, at));
                at += length;
                copied = at;
            }
        }
        target.append(data, copied, end);
    }

    /** The length of the escape at a backslash, or 0 if it is none. Half of a surrogate pair is none, as UTF-8 cannot hold it. */
    static int escapeLength(byte[] data, int at, int end) {
        if (!isUnit(data, at, end)) {
            return at + 1 < end && ESCAPE_LETTERS.indexOf(data[at + 1]) >= 0 ? 2 : 0;
        }
        if (!Character.isSurrogate(unit(data, at))) {
            return UNIT_LENGTH;
        }
        boolean isPair = isUnit(data, at + UNIT_LENGTH, end)
                && Character.isSurrogatePair(unit(data, at), unit(data, at + UNIT_LENGTH));
        return isPair ? 2 * UNIT_LENGTH : 0;
    }

    /**
     * The first quote, backslash or control character from a position on, which is looked for in eight bytes at a time. If there is none
     * before the end, it is some position from there on.
     */
    static int plainEnd(byte[] data, int start, int end) {
        int at = start;
        while (true) {
            long word = at <= data.length - Long.BYTES
                    ? Bytes.getLong(data, at)
                    : Bytes.getPartialLong(data, at, data.length - at);
            // A subtraction borrows only from the bytes after one that is found, so the first is exact.
            long stops =
                    (((word ^ QUOTES) - ONES) | ((word ^ BACKSLASHES) - ONES) | (word - SPACES)) & ~word & HIGH_BITS;
            if (stops != 0 || at >= end) {
                return at + (Long.numberOfTrailingZeros(stops) >>> 3);
            }
            at += Long.BYTES;
        }
    }

    static boolean isSpace(byte character) {
        return character == ' ' || character == '\n' || character == '\r' || character == '\t';
    }

    private static int escapedCharacter(byte[] data, int at) {
        if (data[at + 1] != 'u') {
            return ESCAPED_CHARACTERS.charAt(ESCAPE_LETTERS.indexOf(data[at + 1]));
        }
        char first = unit(data, at);
        return Character.isSurrogate(first) ? Character.toCodePoint(first, unit(data, at + UNIT_LENGTH)) : first;
    }

    private static boolean isUnit(byte[] data, int at, int end) {
        boolean matches = end - at >= UNIT_LENGTH && data[at] == '\\' && data[at + 1] == 'u';
        for (int digit = 2; matches && digit < UNIT_LENGTH; digit++) {
            matches = HexFormat.isHexDigit(data[at + digit]);
        }
        return matches;
    }

    private static char unit(byte[] data, int at) {
        int unit = 0;
        for (int digit = 2; digit < UNIT_LENGTH; digit++) {
            unit = unit << 4 | HexFormat.fromHexDigit(data[at + digit]);
        }
        return (char) unit;
    }

    private static boolean needsEscape(int character) {
        return character < ' ' || character == '"' || character == '\\';
    }

    private static void writeCharacter(int character, TextBuilder target) {
        if (!needsEscape(character)) {
            target.appendCodePoint(character);
            return;
        }
        int letter = ESCAPED_CHARACTERS.indexOf(character);
        if (letter >= 0) {
            target.append('\\').append(ESCAPE_LETTERS.charAt(letter));
        } else {
            target.appendAscii("\\u00")
                    .appendAscii(HexFormat.of().withUpperCase().toHexDigits((byte) character));
        }
    }
}
