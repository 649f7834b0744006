package dev.tenon.function.scalar;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Adds checkpoints to a regular expression that could backtrack for long without reading a character, such as {@code
 * ((){9999}){9999}} or forty copies of {@code (|)}. {@link Regex} counts and cancels a match only when the matcher calls the text,
 * which such a pattern never does.
 *
 * <p>A checkpoint is an empty lookahead. It always matches, and a matcher with transparent bounds asks the text for its length in
 * each lookahead. One goes at the end of every alternative and after every quantifier, so each iteration and each retry passes one.
 */
final class RegexCheckpoints {
    private static final String CHECKPOINT = "(?=)";

    /** A pattern with at most this many paths between two reads is left as it is, and so runs at full speed. */
    private static final double MAX_UNCHECKED_PATHS = 1 << 16;

    /** A quantifier, the start of a character class, inline flags, quoted text, an escape, or any other character. */
    private static final Pattern TOKEN = Pattern.compile(
            "(?<quantifier>(?:[?*+]|\\{(?<count>\\d+)[\\d,\\s]*})(?:\\s*[?+])*+)|(?<open>\\[\\^?]?)|\\(\\s*\\?[a-zA-Z\\s-]*+\\)?"
                    + "|\\\\Q.*?(?:\\\\E|\\z)|\\\\[pPxN]\\{[^}]*}|\\\\c?.|.",
            Pattern.DOTALL);

    private RegexCheckpoints() {}

    /** An equivalent pattern, which is the same object unless it needs checkpoints. */
    static Pattern addIfNeeded(Pattern pattern, int flags) {
        StringBuilder checked = new StringBuilder();
        double paths = 1;
        int classDepth = 0;
        for (Matcher token = TOKEN.matcher(pattern.pattern()); token.find(); ) {
            String text = token.group();
            if (token.group("open") != null) {
                classDepth++;
            } else if (classDepth > 0) {
                classDepth -= text.equals("]") ? 1 : 0;
            } else if (token.group("quantifier") != null) {
                paths *= 2 + (token.group("count") == null ? 0 : Double.parseDouble(token.group("count")));
                text += CHECKPOINT;
            } else if (text.equals("|") || text.equals(")")) {
                paths *= text.equals("|") ? 2 : 1;
                text = CHECKPOINT + text;
            }
            checked.append(text);
        }
        return paths > MAX_UNCHECKED_PATHS ? Pattern.compile(checked.toString(), flags) : pattern;
    }
}
