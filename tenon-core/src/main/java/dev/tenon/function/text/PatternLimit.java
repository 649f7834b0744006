package dev.tenon.function.text;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;

/** The limit on the length of a LIKE pattern, regular expression or date pattern, whose compiled form is not reserved memory. */
public final class PatternLimit {
    /** A compiled pattern takes up to about 30 bytes for each character. */
    private static final int MAX_LENGTH = 500_000;

    private PatternLimit() {}

    /** {@code kind} names the pattern in the error, as in "A LIKE pattern". */
    public static void check(String kind, String pattern) {
        if (pattern.length() > MAX_LENGTH) {
            throw new TenonException(
                    ErrorCode.LIMIT_EXCEEDED,
                    kind + " may have " + MAX_LENGTH + " characters, and this one has " + pattern.length());
        }
    }
}
