package dev.tenon.session;

import dev.tenon.error.Position;
import dev.tenon.error.TenonException;
import dev.tenon.sql.SecretRedactor;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The text that a statement came from, for showing where an error is.
 *
 * <pre>
 * LINE 3: SELECT nmae FROM people
 *                ^
 * </pre>
 *
 * @param start where the statement begins, if the text holds others too
 */
record SqlSource(String text, @Nullable Position start) {
    /** How much of a line is shown, so that with its prefix it does not wrap on a common terminal. */
    private static final int SHOWN_CODE_POINTS = 64;

    private static final int SHOWN_BEFORE_CARET = 40;
    private static final String ELLIPSIS = "...";
    /** Pairs of first and last code points of the main blocks that terminals draw two columns wide: East Asian and emoji. */
    private static final int[] WIDE_RANGES = {
        0x1100, 0x115F, 0x2E80, 0x303E, 0x3041, 0xA4CF, 0xAC00, 0xD7A3, 0xF900, 0xFAFF, 0xFE30, 0xFE6F, 0xFF01, 0xFF60,
        0xFFE0, 0xFFE6, 0x1F300, 0x1F64F, 0x1F680, 0x1F6FF, 0x1F900, 0x1FAFF, 0x20000, 0x3FFFD
    };

    /** The message, then the line and a caret or, for an error with no place, the line on which its statement starts. */
    String explain(TenonException failure) {
        Position place = failure.position().orElse(start);
        if (place == null) {
            return failure.getMessage();
        }
        int[] line = lineAt(place.line()).codePoints().map(SqlSource::printable).toArray();
        int caret = Math.min(place.column() - 1, line.length);
        int from = Math.max(0, Math.min(caret - SHOWN_BEFORE_CARET, line.length - SHOWN_CODE_POINTS));
        int to = Math.min(line.length, from + SHOWN_CODE_POINTS);
        String prefix = "LINE " + place.line() + ": " + (from > 0 ? ELLIPSIS : "");
        String shown = failure.getMessage() + "\n" + prefix + new String(line, from, to - from)
                + (to < line.length ? ELLIPSIS : "");
        int indent = prefix.length()
                + Arrays.stream(line, from, caret).map(SqlSource::width).sum();
        return failure.position().isPresent() ? shown + "\n" + " ".repeat(indent) + "^" : shown;
    }

    /** Only a line feed ends a line, as for the lexer. */
    private String lineAt(int number) {
        String[] lines = SecretRedactor.redactScript(text).split("\n", number + 1);
        return number > lines.length ? "" : lines[number - 1].stripTrailing();
    }

    /** A tab's width depends on where it is printed, so it becomes a space, as does any other control character. */
    private static int printable(int codePoint) {
        return Character.isISOControl(codePoint) ? ' ' : codePoint;
    }

    private static int width(int codePoint) {
        int type = Character.getType(codePoint);
        if (type == Character.NON_SPACING_MARK || type == Character.ENCLOSING_MARK || type == Character.FORMAT) {
            return 0;
        }
        int found = Arrays.binarySearch(WIDE_RANGES, codePoint);
        // A miss gives -(index of the next bound) - 1, which is even when that bound ends a range.
        return found >= 0 || found % 2 == 0 ? 2 : 1;
    }
}
