package dev.tenon.cli;

import dev.tenon.session.ColumnInfo;
import dev.tenon.session.SqlTools;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jline.utils.AttributedString;
import org.jspecify.annotations.Nullable;

/** Values as text for people, which must not be able to move the cursor or reorder a line. */
final class TerminalText {
    private static final char FIRST_PRINTABLE = ' ';
    private static final char LAST_PRINTABLE_ASCII = '~';

    private TerminalText() {}

    /** The value on one line, with what would act on a terminal spelled out. */
    static String visible(@Nullable String value) {
        if (value == null) {
            return "NULL";
        }
        return isPlain(value) ? value : SqlTools.escapeInvisible(value);
    }

    /** As {@link #visible}, but lines stay lines. */
    static String visibleLines(String text) {
        return text.lines().map(TerminalText::visible).collect(Collectors.joining("\n"));
    }

    /** As {@link #visibleLines}, but tabs stay too: one may lie in a string, and the text is to be pasted. */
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
