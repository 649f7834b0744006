package dev.tenon.sql;

import dev.tenon.error.TenonException;
import dev.tenon.function.scalar.StringFunctions;
import dev.tenon.sql.generated.TenonSqlLexer;
import dev.tenon.sql.generated.TenonSqlParser;
import dev.tenon.sql.tree.Name;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;

/**
 * Rejects MySQL, Hive and Spark syntax that would parse here with a different meaning. Each error says what to write
 * instead.
 */
final class ForeignSyntaxCheck {
    /** Interval units of other databases. After {@code INTERVAL '1'} they would parse as an alias. */
    private static final Pattern OTHER_UNIT = Pattern.compile(
            "(?i)(year|day|hour|minute|second)_(month|hour|minute|second|microsecond)"
                    + "|(decade|fortnight|nanosecond|yr|mon|wk|hr|min|sec|msec|usec)s?|century|centuries|millenni(um|a)");

    private ForeignSyntaxCheck() {}

    static void checkTokens(List<Token> tokens) {
        for (int index = 0; index + 1 < tokens.size(); index++) {
            Token token = tokens.get(index);
            Token next = tokens.get(index + 1);

            if (token.getType() == TenonSqlLexer.MYSQL_COMMENT) {
                throw refusal(
                        "MySQL runs what stands in /*! */; write it outside of the comment, or remove the comment",
                        token);
            } else if (token.getType() == TenonSqlLexer.UNEXPECTED
                    && token.getText().equals("-")) {
                throw refusal(
                        "-- starts a comment here, and is two signs in MySQL; write a space between the signs, or after the start of a comment",
                        token);
            } else if (token.getType() == TenonSqlLexer.STRING
                    && next.getType() == TenonSqlLexer.WORD
                    && index > 0
                    && tokens.get(index - 1).getText().equalsIgnoreCase("INTERVAL")
                    && token.getText().chars().noneMatch(Character::isLetter)
                    && OTHER_UNIT.matcher(next.getText()).matches()) {
                throw refusal(
                        next.getText()
                                + " is not a unit of INTERVAL; write the units in the string, as in INTERVAL '1 hour 30 minutes', or AS before an alias",
                        next);
            } else if (token.getType() == TenonSqlLexer.STRING
                    && next.getType() == TenonSqlLexer.UNIT
                    && index > 0
                    && tokens.get(index - 1).getText().matches("[-+]")
                    && token.getText().matches("'\\d+'")
                    && (index < 2 || !tokens.get(index - 2).getText().equalsIgnoreCase("INTERVAL"))) {
                throw refusal(
                        next.getText()
                                + " would be an alias here; write INTERVAL before the amount, or AS before an alias",
                        token);
            }
        }
    }

    /**
     * Rejects {@code ||} used as MySQL's OR. In {@code a = 1 || b = 2}, the concatenation has a comparison on both
     * sides.
     */
    static void checkConcatenation(TenonSqlParser.ArithmeticContext context) {
        if (!context.operator.getText().equals("||")) {
            return;
        }
        ParserRuleContext value = context;
        while (value.getParent() instanceof TenonSqlParser.ValueContext outer) {
            value = outer;
        }
        ParserRuleContext test = value.getParent();
        boolean isInner = (test instanceof TenonSqlParser.BetweenContext between && between.low.equals(value))
                || (test instanceof TenonSqlParser.LikeContext
                        && !test.getStop().equals(value.getStop()));
        if (isInner || !(test instanceof TenonSqlParser.PredicateContext)) {
            return;
        }
        while (test.getParent() instanceof TenonSqlParser.PredicateContext outer
                && !(outer instanceof TenonSqlParser.NotContext)) {
            test = outer;
        }
        if (!test.getStart().equals(value.getStart()) && !test.getStop().equals(value.getStop())) {
            throw refusal(StringFunctions.CONCATENATION_IS_NOT_OR, context.operator);
        }
    }

    static void checkCall(Name function, int arguments) {
        if (function.matches("position") && arguments > 1) {
            throw Tokens.syntaxError(
                    "Syntax error: databases differ on the order of these arguments; write POSITION(part IN text) or locate(part, text [, start])",
                    function.position());
        }
    }

    static void checkPrefix(Name prefix) {
        String advice = switch (prefix.lowerCase()) {
            case "x", "b" -> "a number, or a blob as BLOB '\\x1F'";
            case "n", "r", "_utf8", "_utf8mb3", "_utf8mb4", "_latin1", "_gbk" -> "the string alone";
            case "_binary" -> "BLOB in its place";
            default -> null;
        };
        if (advice != null) {
            throw UnsupportedSyntax.unsupported("A string with the prefix " + prefix.text(), advice)
                    .at(prefix.position());
        }
    }

    /** The advice for a number followed by letters, such as {@code 0x1F} or {@code 10L}. */
    static String adviceOnNumber(String text) {
        String lower = text.toLowerCase(Locale.ROOT);
        if (lower.matches("0x\\p{XDigit}+|0b[01]+")) {
            return "; write the number in decimal digits, or a blob as BLOB '\\x1F'";
        }
        return lower.matches("[\\d.]+([lsydf]|bd)")
                ? "; write the number without its suffix, or in a CAST; a name that starts with a digit needs double quotes"
                : "; a name that starts with a digit needs double quotes";
    }

    private static TenonException refusal(String message, Token token) {
        return Tokens.syntaxError("Syntax error: " + message, Tokens.position(token));
    }
}
