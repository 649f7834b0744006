package dev.tenon.sql;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.sql.generated.TenonSqlLexer;
import dev.tenon.type.Type;
import java.util.List;
import org.antlr.v4.runtime.Token;

/** Bounds the depth of a syntax tree, because every later stage walks it by recursion. */
final class DepthLimit {
    /** Enough for 1,000 nested levels of any construct, such as a subquery that is the operand of an operator. */
    static final int MAX_DEPTH = 5000;

    /**
     * At each opening parenthesis the parser looks ahead past all that follow, so its time is quadratic in their depth.
     */
    private static final int MAX_PARENTHESES = 1200;

    /** Twice the depth of the deepest type. The parser looks ahead at a bracket as it does at a parenthesis. */
    private static final int MAX_BRACKETS = 2 * Type.MAX_DEPTH;

    /** Planning time is quadratic or cubic in the number of tables, and so is parsing a chain of USING. */
    private static final int MAX_TABLES = 500;

    private int depth;

    void enter(Token token) {
        check(++depth, token);
    }

    void leave() {
        depth--;
    }

    /** Checks a chain that the grammar parses in a loop, but that becomes a tree of this depth. */
    void checkChain(int length, Token token) {
        check(depth + length, token);
    }

    /** Checks parentheses and joins on the token list, before the parser spends time on them. */
    static void checkTokens(List<Token> tokens) {
        int[] joins = new int[MAX_PARENTHESES + 1];
        int open = 0;
        int brackets = 0;
        for (Token token : tokens) {
            switch (token.getType()) {
                case TenonSqlLexer.OPEN -> {
                    if (++open > MAX_PARENTHESES) {
                        throw tooDeep(MAX_PARENTHESES + " parentheses", token);
                    }
                    joins[open] = 0;
                }
                case TenonSqlLexer.CLOSE -> open = Math.max(0, open - 1);
                case TenonSqlLexer.FROM -> joins[open] = 0;
                case TenonSqlLexer.JOIN -> checkJoins(++joins[open], token);
                default -> {
                    char first = token.getStopIndex() == token.getStartIndex()
                            ? token.getText().charAt(0)
                            : ' ';
                    brackets += first == '[' || first == '{' ? 1 : first == ']' || first == '}' ? -1 : 0;
                    if (brackets > MAX_BRACKETS) {
                        throw tooDeep(MAX_BRACKETS + " brackets", token);
                    }
                }
            }
        }
    }

    /** Checks the number of joins in one FROM clause. */
    static void checkJoins(int joins, Token token) {
        if (joins >= MAX_TABLES) {
            throw new TenonException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "A FROM clause joins more than " + MAX_TABLES + " tables",
                    Tokens.position(token));
        }
    }

    static void check(int levels, Token token) {
        if (levels > MAX_DEPTH) {
            throw tooDeep(MAX_DEPTH + " levels of operators, queries or joins", token);
        }
    }

    private static TenonException tooDeep(String limit, Token token) {
        return new TenonException(
                ErrorCode.LIMIT_EXCEEDED, "The statement nests more than " + limit, Tokens.position(token));
    }
}
