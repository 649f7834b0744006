package dev.tenon.function.text;

import dev.tenon.error.Cancellation;
import dev.tenon.vector.BytesVector;

/**
 * LIKE without an escape character, for patterns that change from row to row and so are not worth compiling. On a mismatch it
 * returns only to the last {@code %}, so the worst-case time is the text's length times the pattern's.
 */
public final class LikeMatcher {
    private LikeMatcher() {}

    public static boolean matches(
            BytesVector texts, int textRow, BytesVector patterns, int patternRow, Cancellation cancellation) {
        byte[] text = texts.data();
        byte[] pattern = patterns.data();
        int textEnd = texts.ends()[textRow];
        int patternEnd = patterns.ends()[patternRow];
        int at = texts.starts()[textRow];
        int next = patterns.starts()[patternRow];
        int afterPercent = -1;
        int tried = 0;
        while (next < patternEnd || at < textEnd) {
            if (next < patternEnd && pattern[next] == '%') {
                afterPercent = next + 1;
                tried = at;
            } else if (next < patternEnd && at < textEnd && (pattern[next] == text[at] || pattern[next] == '_')) {
                at = pattern[next] == '_' ? Utf8.next(text, at, textEnd) : at + 1;
                next++;
                continue;
            } else if (afterPercent < 0 || tried == textEnd) {
                return false;
            } else {
                cancellation.check();
                tried = Utf8.next(text, tried, textEnd);
            }
            if (afterPercent == patternEnd) {
                return true;
            }
            next = nextWildcard(pattern, afterPercent, patternEnd);
            tried = TextSearch.indexOf(text, tried, textEnd, pattern, afterPercent, next, cancellation);
            if (tried == TextSearch.ABSENT) {
                return false;
            }
            at = tried + (next - afterPercent);
        }
        return true;
    }

    /** The position of the first {@code %} or {@code _} in the range, or its end. */
    public static int nextWildcard(byte[] pattern, int start, int end) {
        int at = start;
        while (at < end && !isWildcard(pattern[at])) {
            at++;
        }
        return at;
    }

    public static boolean isWildcard(byte character) {
        return character == '%' || character == '_';
    }
}
