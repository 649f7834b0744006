package dev.tenon.format.csv;

import java.util.regex.Pattern;

/**
 * Escape sequences, for dialects whose escape character is not the quote.
 *
 * <p>In a file without quotes it goes before any character, and {@code \t}, {@code \n} and the like are control characters, as
 * in the dumps of MySQL and PostgreSQL. In a file with quotes it counts only before a character that needs it, because many
 * writers of those leave {@code C:\temp} as it is.
 */
final class Escapes {
    private static final String LETTERS = "0bfnrtvZ";
    private static final String CONTROLS = "\0\b\f\n\r\t\u000B\u001A";

    /** A backslash at the end of a field stood before a delimiter or a line break. */
    private static final Pattern DUMPED = Pattern.compile("\\\\([\\\\0nrt\"',;|\\n]|$)");

    private static final Pattern DRIVE = Pattern.compile("\\b[A-Za-z]:\\\\\\w");

    private Escapes() {}

    /** Whether an escape sequence starts here. The byte after it can be read. */
    static boolean isAt(CsvDialect dialect, byte[] data, int index) {
        if (data[index] != dialect.escape()) {
            return false;
        }
        byte next = data[index + 1];
        return next == dialect.quote()
                || (dialect.hasEscape()
                        && (dialect.quote() == CsvDialect.NONE
                                || next == dialect.escape()
                                || next == dialect.delimiter()
                                || next == '\n'
                                || next == '\r'
                                || (next == '0' && dialect.escape() == '\\' && !Character.isDigit(data[index + 2]))));
    }

    /**
     * Whether an unquoted field has an escape character that escapes nothing, in which case all its escape characters
     * are literal.
     */
    static boolean arePlain(CsvDialect dialect, byte[] data, int start, int end) {
        for (int next = start; next < end; next++) {
            if (data[next] == dialect.escape() && (!isAt(dialect, data, next) || ++next == end)) {
                return true;
            }
        }
        return false;
    }

    /** Replaces the escape sequences of a field in place, and returns its new end. */
    static int remove(CsvDialect dialect, byte[] data, int start, int end) {
        int target = start;
        for (int next = start; next < end; next++) {
            boolean escaped = isAt(dialect, data, next);
            next += escaped ? 1 : 0;
            int letter = escaped && dialect.escape() == '\\' ? LETTERS.indexOf(data[next]) : -1;
            data[target++] = letter < 0 ? data[next] : (byte) CONTROLS.charAt(letter);
        }
        return target;
    }

    /** Whether each backslash of a cell is where a dump would have put one. */
    static boolean lookDumped(String cell) {
        return !DUMPED.matcher(cell).replaceAll("").contains("\\")
                && !DRIVE.matcher(cell).find();
    }
}
