package dev.tenon.function;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * The regular expression of one call, compiled anew only when the pattern differs from the last row's. It belongs to
 * one thread.
 *
 * <p>Java's matcher backtracks and cannot be interrupted, so each match has a budget of characters to read.
 */
final class Regex {
    /** A fraction of a second's work, and enough for a search that restarts at each of a few thousand characters. */
    private static final long BASE_READS = 20_000_000;

    private static final long READS_PER_CHARACTER = 100;

    private Pattern pattern = Pattern.compile("", Pattern.UNIX_LINES);
    private String options = "";

    /** Options are letters: {@code i} ignores case, {@code s} lets a dot match a line break, {@code l} takes the pattern as plain text. */
    Regex use(String text, String letters) {
        if (!text.equals(pattern.pattern()) || !letters.equals(options)) {
            try {
                pattern = Pattern.compile(text, flagsOf(letters));
            } catch (PatternSyntaxException malformed) {
                throw new TenonException(
                        ErrorCode.INVALID_ARGUMENT,
                        ValueText.quoted(text) + " is not a regular expression: " + malformed.getDescription(),
                        malformed);
            }
            options = letters;
        }
        return this;
    }

    <T> T match(String text, Function<Matcher, T> work) {
        try {
            return work.apply(pattern.matcher(new Budgeted(text)));
        } catch (StackOverflowError tooDeep) {
            throw tooCostly(text);
        }
    }

    private static int flagsOf(String letters) {
        int flags = Pattern.UNIX_LINES;
        for (int index = 0; index < letters.length(); index++) {
            flags |= switch (letters.charAt(index)) {
                case 'i' -> Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE;
                case 's' -> Pattern.DOTALL;
                case 'l' -> Pattern.LITERAL;
                case 'c', 'g' -> 0;
                default ->
                    throw new TenonException(
                            ErrorCode.INVALID_ARGUMENT,
                            "The options of a regular expression are c, g, i, l and s, not "
                                    + ValueText.quoted(letters));
            };
        }
        return flags;
    }

    private TenonException tooCostly(String text) {
        return new TenonException(
                ErrorCode.LIMIT_EXCEEDED,
                "The regular expression " + ValueText.quoted(pattern.pattern()) + " takes too many steps on "
                        + ValueText.quoted(text) + "; avoid nested repetition");
    }

    private final class Budgeted implements CharSequence {
        private final String text;
        private long reads;

        Budgeted(String text) {
            this.text = text;
            this.reads = BASE_READS + READS_PER_CHARACTER * text.length();
        }

        @Override
        public char charAt(int index) {
            if (--reads < 0) {
                throw tooCostly(text);
            }
            return text.charAt(index);
        }

        @Override
        public int length() {
            return text.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return text.substring(start, end);
        }

        @Override
        public String toString() {
            return text;
        }
    }
}
