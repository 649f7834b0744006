package dev.tenon.sql;

import dev.tenon.error.TenonException;
import dev.tenon.sql.generated.TenonSqlLexer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.CharStream;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.Interval;
import org.jspecify.annotations.Nullable;

/**
 * Detects statements written for MySQL or Hive, where a backslash in a string escapes the next character.
 *
 * <p>{@code 'C:\'} is a complete string here, and the start of one there. A statement with such a string is lexed a
 * second time by MySQL's rule. If that also parses, the statement is rejected, since the wrong reading would shift
 * values or run part of a string as SQL.
 */
final class MySqlStrings {
    private static final Pattern ESCAPED_QUOTE_OR_BACKSLASH = Pattern.compile("\\\\['\\\\]");
    private static final Pattern DUMP_ESCAPE = Pattern.compile("\\\\[0\"nrZ\\\\]");

    /**
     * A plausible rest of the line after a string: no word directly follows a string, all later strings are closed, and
     * no comment has a quote.
     */
    private static final Pattern AFTER_STRING =
            Pattern.compile("(?![\\p{L}\\d#]|--)(?:[^'#-]++|-(?!-)|'[^']*+'(?![\\p{L}\\d]))*+(?:(?:--|#)[^']*)?");

    private final String text;

    /**
     * The text with each {@code \'} and {@code \\} replaced by characters that parse only inside a string. Built
     * lazily.
     */
    private @Nullable CharStream masked;

    MySqlStrings(String text) {
        this.text = text;
    }

    /** Whether MySQL would end this string elsewhere. */
    static boolean escapesQuote(Token token) {
        return isPlainString(token) && token.getText().replace("\\\\", "").contains("\\'");
    }

    static void check(String sql, List<Token> tokens) {
        if (sql.indexOf('\\') < 0) {
            return;
        }
        Optional<Token> quote =
                tokens.stream().filter(MySqlStrings::escapesQuote).findFirst();
        if (quote.isPresent()
                && (hasLexicalError(tokens)
                        || new MySqlStrings(sql)
                                .statementEnd(tokens.get(0), quote.get())
                                .isPresent())) {
            throw Tokens.syntaxError(
                    "Syntax error: a backslash does not escape a quote here, as it does in MySQL and Hive; write 'it''s' or E'it\\'s' for a quote, or E'C:\\\\' for a backslash at the end",
                    Tokens.position(quote.get()));
        }
        checkDump(tokens);
    }

    /**
     * The end of the statement by MySQL's rule, if it parses that way. {@code string} is its first string with an
     * escaped quote.
     */
    OptionalInt statementEnd(Token first, Token string) {
        CharStream input = masked();
        TenonSqlLexer lexer = new BoundedLexer(input, first.getStartIndex());
        List<Token> tokens = new ArrayList<>();
        Token token;
        try {
            do {
                token = lexer.nextToken();
                if (token.getType() == TenonSqlLexer.UNEXPECTED
                        || (token.getStartIndex() == string.getStartIndex() && !endsString(input))) {
                    return OptionalInt.empty();
                }
                tokens.add(token);
            } while (token.getType() != TenonSqlLexer.SEMICOLON && token.getType() != Token.EOF);
            DepthLimit.checkTokens(tokens);
            return StrictParser.acceptedCount(tokens) == tokens.size()
                    ? OptionalInt.of(token.getStartIndex())
                    : OptionalInt.empty();
        } catch (TenonException pastLimit) {
            return OptionalInt.empty();
        }
    }

    /** Whether the quote just read plausibly closes a string, judging by the rest of its line. */
    private static boolean endsString(CharStream input) {
        int length = 0;
        while (input.LA(length + 1) != '\n' && input.LA(length + 1) != CharStream.EOF) {
            length++;
        }
        return AFTER_STRING
                .matcher(input.getText(Interval.of(input.index(), input.index() + length - 1)))
                .matches();
    }

    /** Whether a string is unclosed, or a backslash occurs outside any string. */
    private static boolean hasLexicalError(List<Token> tokens) {
        return tokens.stream()
                .anyMatch(token -> token.getType() == TenonSqlLexer.UNCLOSED
                        || token.getText().equals("\\"));
    }

    /**
     * Rejects an INSERT from mysqldump, recognized by a table name in backticks and by backslashes that are all
     * mysqldump escapes.
     */
    private static void checkDump(List<Token> tokens) {
        if (tokens.size() < 3
                || !tokens.get(0).getText().equalsIgnoreCase("INSERT")
                || !tokens.get(2).getText().startsWith("`")) {
            return;
        }
        List<Token> strings = tokens.stream()
                .filter(token -> isPlainString(token) && token.getText().contains("\\"))
                .toList();
        if (!strings.isEmpty()
                && strings.stream()
                        .noneMatch(string -> DUMP_ESCAPE
                                .matcher(string.getText())
                                .replaceAll("")
                                .contains("\\"))) {
            throw Tokens.syntaxError(
                    "Syntax error: this looks like an INSERT of mysqldump, whose backslashes are escapes; write E'...' to read them so, or the table's name without backticks to keep them",
                    Tokens.position(strings.get(0)));
        }
    }

    private static boolean isPlainString(Token token) {
        return (token.getType() == TenonSqlLexer.STRING || token.getType() == TenonSqlLexer.UNCLOSED)
                && token.getText().startsWith("'");
    }

    private CharStream masked() {
        if (masked == null) {
            masked = CharStreams.fromString(
                    ESCAPED_QUOTE_OR_BACKSLASH.matcher(text).replaceAll("~~"));
        }
        return masked;
    }
}
