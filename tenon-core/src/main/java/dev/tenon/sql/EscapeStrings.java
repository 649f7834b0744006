package dev.tenon.sql;

import dev.tenon.error.Position;
import dev.tenon.error.TenonException;
import dev.tenon.sql.generated.TenonSqlLexer;
import dev.tenon.sql.tree.SourceSpans;
import java.util.HexFormat;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.Token;

/** Reads and writes PostgreSQL's {@code E'...'}, the one kind of string in which a backslash starts an escape. */
public final class EscapeStrings {
    /** Control characters, line and paragraph separators, and the overrides and isolates of text direction. */
    private static final Pattern INVISIBLE =
            Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\x{202A}-\\x{202E}\\x{2066}-\\x{2069}]");

    /** In SQL that will be copied from a report, also a repeated space, which HTML would collapse. */
    private static final Pattern LOST_IN_PRINT = Pattern.compile(INVISIBLE.pattern() + "|(?<= ) ");

    private static final Pattern ESCAPE = Pattern.compile(
            "'(')|\\\\(?:([0-7]{1,3})|(x\\p{XDigit}{1,2}|u\\p{XDigit}{4}|U00\\p{XDigit}{6})|(.))", Pattern.DOTALL);

    private static final int LAST_ASCII = 127;

    private EscapeStrings() {}

    /**
     * Rewrites as an escape string each string literal that has an invisible character other than those in {@code
     * kept}.
     */
    public static String escapeLiterals(String sql, String kept) {
        SourceSpans spans = new SourceSpans(sql);
        TextEdits edits = new TextEdits(sql);
        for (Token token : Tokens.of(sql, new Position(1, 1))) {
            if (token.getType() == TenonSqlLexer.STRING
                    && LOST_IN_PRINT
                            .matcher(token.getText())
                            .results()
                            .anyMatch(found -> !kept.contains(found.group()))) {
                String text = Tokens.unquoted(token).replace("\\", "\\\\").replace("'", "''");
                edits.replace(spans.between(token, token), "E'" + escape(LOST_IN_PRINT, text) + "'");
            }
        }
        return edits.apply();
    }

    /** The text with an escape, such as {@code \n}, for each invisible character. */
    public static String escapeInvisible(String text) {
        return escape(INVISIBLE, text);
    }

    private static String escape(Pattern characters, String text) {
        return characters
                .matcher(text)
                .replaceAll(
                        found -> Matcher.quoteReplacement(escapeOf(found.group().charAt(0))));
    }

    private static String escapeOf(char character) {
        return switch (character) {
            case '\n' -> "\\n";
            case '\r' -> "\\r";
            case '\t' -> "\\t";
            default -> "\\u" + HexFormat.of().toHexDigits(character);
        };
    }

    static String value(Token token) {
        String text = token.getText();
        return ESCAPE.matcher(text.substring(2, text.length() - 1))
                .replaceAll(escape -> Matcher.quoteReplacement(Character.toString(character(escape, token))));
    }

    private static int character(MatchResult escape, Token token) {
        String octal = escape.group(2);
        String hex = escape.group(3);
        if (octal != null || hex != null) {
            int code = octal != null ? Integer.parseInt(octal, 8) : Integer.parseInt(hex.substring(1), 16);
            int limit = octal != null || hex.startsWith("x") ? LAST_ASCII : Character.MAX_CODE_POINT;
            if (code > limit || Character.getType(code) == Character.SURROGATE) {
                throw unknown(escape, token);
            }
            return code;
        }
        int letter =
                Objects.requireNonNullElse(escape.group(1), escape.group(4)).codePointAt(0);
        int control = "bfnrt".indexOf(letter);
        if (control < 0 && Character.isLetterOrDigit(letter)) {
            throw unknown(escape, token);
        }
        return control < 0 ? letter : "\b\f\n\r\t".charAt(control);
    }

    private static TenonException unknown(MatchResult escape, Token token) {
        return Tokens.syntaxError(
                "Syntax error: " + escape.group()
                        + " stands for no character; write \\\\ for a backslash, and \\uXXXX or \\UXXXXXXXX for a code point",
                Tokens.position(token));
    }
}
