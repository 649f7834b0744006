package dev.tenon.cli;

import dev.tenon.session.ColumnInfo;
import dev.tenon.session.SqlTools;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jline.utils.AttributedString;
import org.jspecify.annotations.Nullable;

/**
 * Escapes and measures values for a terminal. Control characters are escaped, so that data cannot move the cursor or
 * reorder a line.
 */
final class TerminalText {
    private static final char FIRST_PRINTABLE = ' ';
    private static final char LAST_PRINTABLE_ASCII = '~';

    private TerminalText() {}

    /** The value on one line, with its control characters escaped. */
    static String visible(@Nullable String value) {
        if (value == null) {
            return "NULL";
        }
        return isPlain(value) ? value : SqlTools.escapeInvisible(value);
    }

    /** As {@link #visible}, but keeps line breaks. */
    static String visibleLines(String text) {
        return text.lines().map(TerminalText::visible).collect(Collectors.joining("\n"));
    }

    /** As {@link #visibleLines}, but keeps tabs too: one may be inside a string, and the SQL is meant to be pasted. */
    static String visibleSql(String text) {
        return Stream.of(text.split("\t", -1))
                .map(part -> Stream.of(part.split("\r?\n", -1))
                        .map(TerminalText::visible)
                        .collect(Collectors.joining("\n")))
                .collect(Collectors.joining("\t"));
    }

    /** The columns that visible text takes on a terminal. */
    static int width(String text) {
        return isPlain(text) ? text.length() : new AttributedString(text).columnLength();
    }

    static boolean isNumber(ColumnInfo column) {
        return Number.class.isAssignableFrom(column.javaClass());
    }

    private static boolean isPlain(String text) {
        for (int index = 0; index < text.length(); index++) {
            if (text.charAt(index) < FIRST_PRINTABLE || text.charAt(index) > LAST_PRINTABLE_ASCII) {
                return false;
            }
        }
        return true;
    }
}
