package dev.tenon.function.scalar;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.function.ValueText;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Translates or rejects the regular expression syntax of POSIX, MySQL and Hive that Java would silently read
 * differently.
 */
final class RegexSyntax {
    private static final Map<String, String> POSIX_CLASSES = Map.ofEntries(
            Map.entry("alnum", "\\p{Alnum}"),
            Map.entry("alpha", "\\p{Alpha}"),
            Map.entry("ascii", "\\p{ASCII}"),
            Map.entry("blank", "\\p{Blank}"),
            Map.entry("cntrl", "\\p{Cntrl}"),
            Map.entry("digit", "\\p{Digit}"),
            Map.entry("graph", "\\p{Graph}"),
            Map.entry("lower", "\\p{Lower}"),
            Map.entry("print", "\\p{Print}"),
            Map.entry("punct", "\\p{Punct}"),
            Map.entry("space", "\\p{Space}"),
            Map.entry("upper", "\\p{Upper}"),
            Map.entry("word", "\\w"),
            Map.entry("xdigit", "\\p{XDigit}"));

    private static final Map<String, String> WORD_EDGES = Map.of("[[:<:]]", "\\b(?=\\w)", "[[:>:]]", "\\b(?<=\\w)");

    /**
     * Quoted text, an escape, a word boundary, a POSIX class, a collating element or equivalence class, or a bracket.
     */
    private static final Pattern TOKEN = Pattern.compile(
            "\\\\Q.*?(?:\\\\E|\\z)|\\\\.|\\[\\[:[<>]:]]|\\[:(?<not>\\^?)(?<name>\\w+):]"
                    + "|(?<=\\[)\\[(?<mark>[.=])(?:[\\w-]+|.)\\k<mark>]|(?<open>\\[\\^?]?)|]",
            Pattern.DOTALL);

    private static final Pattern REPLACEMENT_TOKEN =
            Pattern.compile("(?:\\\\\\\\|\\$\\{?)(?<group>\\d)|\\\\(?<letter>[a-zA-Z])|\\$\\{(?<name>\\w+)}|\\\\.");

    private RegexSyntax() {}

    /** Translates POSIX classes and word boundaries to Java's syntax. */
    static String inJava(String pattern) {
        StringBuilder result = new StringBuilder();
        Matcher token = TOKEN.matcher(pattern);
        int depth = 0;
        while (token.find()) {
            String text = WORD_EDGES.getOrDefault(token.group(), token.group());
            if (token.group("name") != null) {
                text = posixClass(token, depth > 0, pattern);
            } else if (token.group("mark") != null) {
                throw refusal(pattern, text + " is not supported; write the characters themselves");
            } else if (token.group("open") != null) {
                depth++;
            } else if (text.equals("]")) {
                depth = Math.max(0, depth - 1);
            }
            token.appendReplacement(result, Matcher.quoteReplacement(text));
        }
        return token.appendTail(result).toString();
    }

    private static String posixClass(Matcher token, boolean inBrackets, String pattern) {
        String members = POSIX_CLASSES.get(token.group("name"));
        if (members == null && inBrackets) {
            throw refusal(pattern, "there is no class " + token.group());
        } else if (members == null) {
            return token.group();
        } else if (!inBrackets) {
            throw refusal(pattern, "a class stands within brackets; write [" + token.group() + "]");
        }
        return token.group("not").isEmpty() ? members : "[^" + members + "]";
    }

    /**
     * The pattern as MySQL and Hive read it after unescaping the string literal; empty unless all its backslashes are
     * doubled.
     */
    static Optional<String> undoubled(String pattern) {
        return pattern.contains("\\") && !pattern.replace("\\\\", "").contains("\\")
                ? Optional.of(pattern.replace("\\\\", "\\"))
                : Optional.empty();
    }

    /**
     * Rejects a replacement with syntax that is a group or a control character in MySQL and Hive, but would be plain
     * text here.
     */
    static void checkReplacement(String replacement, Matcher matcher) {
        if (replacement.indexOf('$') < 0 && replacement.indexOf('\\') < 0) {
            return;
        }
        for (Matcher token = REPLACEMENT_TOKEN.matcher(replacement); token.find(); ) {
            String group = token.group("group");
            String name = token.group("name");
            String advice = null;
            if (token.group("letter") != null) {
                advice = "write \\\\ for a backslash, or the character itself, as in E'\\n'";
            } else if ((name != null && matcher.pattern().pattern().contains("(?<" + name + ">"))
                    || (group != null && Integer.parseInt(group) <= matcher.groupCount())) {
                advice = "write \\" + Objects.requireNonNullElse(group, "1")
                        + " for the group, with one backslash, or \\$ for a dollar sign";
            }
            if (advice != null) {
                throw new TenonException(
                        ErrorCode.INVALID_ARGUMENT,
                        token.group() + " in the replacement " + ValueText.quoted(replacement)
                                + " has another meaning in MySQL and Hive; " + advice);
            }
        }
    }

    static TenonException refusal(String pattern, String reason) {
        return new TenonException(
                ErrorCode.INVALID_ARGUMENT, ValueText.quoted(pattern) + " is not a regular expression: " + reason);
    }
}
