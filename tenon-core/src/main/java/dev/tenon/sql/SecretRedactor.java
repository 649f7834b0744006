package dev.tenon.sql;

import dev.tenon.sql.generated.TenonSqlLexer;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.Token;

/**
 * Redacts passwords from SQL text before it is logged or shown. They can occur in ATTACH statements, including mistyped
 * ones.
 */
public final class SecretRedactor {
    private static final Pattern TRIGGER = Pattern.compile("attach|jdbc:", Pattern.CASE_INSENSITIVE);
    private static final Pattern URL = Pattern.compile("['\"`]?\\s*jdbc:?", Pattern.CASE_INSENSITIVE);
    private static final Pattern OTHER_STATEMENT = Pattern.compile(
            "select|with|from|values|insert|update|delete|create|copy|explain", Pattern.CASE_INSENSITIVE);

    private static final Pattern AFTER_ATTACH = Pattern.compile("(?is)['\"?].*|jdbc|database|if");

    /** The rest of a line that seems to hold credentials, wherever it is: in a comment, or within another statement. */
    private static final Pattern STRAY_LOGIN =
            Pattern.compile("(?i)(?<=jdbc:|\\battach\\s)(?=.{0,1000}(?:passw|pwd|@)).*");

    private SecretRedactor() {}

    /**
     * Masks each such statement with asterisks, from its second token to the end of its last line, since a semicolon
     * may be part of the password. Line and column positions are preserved.
     */
    public static String redactScript(String script) {
        if (!TRIGGER.matcher(script).find()) {
            return script;
        }
        int[] text = script.codePoints().toArray();
        TenonSqlLexer lexer = new TenonSqlLexer(CharStreams.fromString(script));
        List<Token> statement = new ArrayList<>();
        Token token;
        do {
            token = lexer.nextToken();
            statement.add(token);
            if (token.getType() == TenonSqlLexer.SEMICOLON || token.getType() == Token.EOF) {
                if (mayContainSecret(statement)) {
                    mask(text, statement.get(0).getStopIndex() + 1, token.getStartIndex());
                }
                statement.clear();
            }
        } while (token.getType() != Token.EOF);
        return redactLogins(new String(text, 0, text.length));
    }

    /** Masks what looks like credentials in any text. */
    public static String redactLogins(String text) {
        return STRAY_LOGIN.matcher(text).replaceAll(found -> found.group().replaceAll("\\S", "*"));
    }

    static boolean mayContainSecret(List<Token> statement) {
        Token first = statement.get(0);
        // After a missing semicolon, an ATTACH is part of the statement before it.
        boolean attaches = IntStream.range(1, statement.size())
                .anyMatch(index -> isAttach(statement.get(index - 1))
                        && AFTER_ATTACH.matcher(statement.get(index).getText()).matches());
        return attaches
                || isAttach(first)
                || (!OTHER_STATEMENT.matcher(first.getText()).matches()
                        && statement.stream()
                                .anyMatch(token -> URL.matcher(token.getText()).lookingAt()));
    }

    private static boolean isAttach(Token token) {
        return token.getText().equalsIgnoreCase("ATTACH");
    }

    private static void mask(int[] text, int from, int to) {
        for (int index = from; index < to || (index < text.length && text[index] != '\n'); index++) {
            text[index] = Character.isWhitespace(text[index]) ? text[index] : '*';
        }
    }
}
