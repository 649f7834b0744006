package dev.tenon.function.scalar;

import dev.tenon.error.Cancellation;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.function.CallSite;
import dev.tenon.function.ValueText;
import dev.tenon.function.text.PatternLimit;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * The compiled regular expression of one call site, recompiled only when the pattern differs from the previous row's.
 * Not thread-safe.
 *
 * <p>Java's matcher backtracks and cannot be interrupted. It therefore reads the text through a wrapper that checks for
 * cancellation, and limits the steps of one match.
 */
final class Regex {
    /**
     * The reads that any match may make: a fraction of a second's work, and enough for a search that restarts at each
     * of a few thousand characters.
     */
    private static final long BASE_READS = 20_000_000;

    private static final long READS_PER_CHARACTER = 100;

    private static final String SINGLE_BACKSLASH =
            "a backslash is not doubled in a string here, so write \\d for \\\\d and the like, or \\x5C for a real backslash";

    /** The number of reads between two cancellation checks, as a bit mask. */
    private static final long CHECK_MASK = (1 << 10) - 1;

    private final Cancellation cancellation;
    private String written = "";
    private String options = "";
    private Pattern pattern = Pattern.compile("", Pattern.UNIX_LINES);

    /** The pattern as MySQL and Hive would read the same SQL, if all its backslashes are doubled; otherwise null. */
    private @Nullable Pattern undoubled;

    Regex(CallSite site) {
        cancellation = site.environment().cancellation();
    }

    /**
     * Sets the pattern. Of the option letters, {@code i} ignores case, {@code s} lets a dot match a line break, and
     * {@code l} makes the pattern literal text.
     */
    Regex use(String text, String letters) {
        if (!text.equals(written) || !letters.equals(options)) {
            PatternLimit.check("A regular expression", text);
            int flags = flagsOf(letters);
            boolean isPlain = (flags & Pattern.LITERAL) != 0;
            try {
                pattern = isPlain ? Pattern.compile(text, flags) : compile(text, flags);
            } catch (PatternSyntaxException malformed) {
                throw RegexSyntax.refusal(
                        text,
                        malformed.getDescription()
                                + (RegexSyntax.undoubled(text).isPresent() ? "; " + SINGLE_BACKSLASH : ""));
            }
            undoubled = isPlain
                    ? null
                    : RegexSyntax.undoubled(text)
                            .map(other -> compileOrNull(other, flags))
                            .orElse(null);
            written = text;
            options = letters;
        }
        return this;
    }

    /**
     * Runs {@code work} on a matcher of the text. Fails if doubled backslashes in the pattern give another result than
     * single ones would, unless the text has a backslash and the pattern matches it.
     */
    <T> T match(String text, Function<Matcher, T> work) {
        T result = run(pattern, text, work);
        Pattern other = undoubled;
        if (other != null
                && !(text.contains("\\") && run(pattern, text, Matcher::find))
                && !result.equals(run(other, text, work))) {
            throw new TenonException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The regular expression " + ValueText.quoted(written) + " gives another result for "
                            + ValueText.quoted(text) + " in MySQL and Hive; " + SINGLE_BACKSLASH);
        }
        return result;
    }

    private <T> T run(Pattern compiled, String text, Function<Matcher, T> work) {
        cancellation.check();
        try {
            return work.apply(compiled.matcher(new MeteredText(text)).useTransparentBounds(true));
        } catch (StackOverflowError tooDeep) {
            throw tooCostly(text);
        }
    }

    private static Pattern compile(String text, int flags) {
        return RegexCheckpoints.addIfNeeded(Pattern.compile(RegexSyntax.inJava(text), flags), flags);
    }

    private static @Nullable Pattern compileOrNull(String text, int flags) {
        try {
            return compile(text, flags);
        } catch (PatternSyntaxException | TenonException malformed) {
            return null;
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
                "The regular expression " + ValueText.quoted(written) + " takes too many steps on "
                        + ValueText.quoted(text) + "; avoid nested repetition");
    }

    private final class MeteredText implements CharSequence {
        private final String text;
        private long reads;
        private long checkpoints;

        MeteredText(String text) {
            this.text = text;
            this.reads = BASE_READS + READS_PER_CHARACTER * text.length();
            this.checkpoints = reads;
        }

        @Override
        public char charAt(int index) {
            if (--reads < 0) {
                throw tooCostly(text);
            }
            if ((reads & CHECK_MASK) == 0) {
                cancellation.check();
            }
            return text.charAt(index);
        }

        /** Called at each of the {@link RegexCheckpoints}, which have a budget of their own. */
        @Override
        public int length() {
            if (--checkpoints < 0) {
                throw tooCostly(text);
            }
            cancellation.check();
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
