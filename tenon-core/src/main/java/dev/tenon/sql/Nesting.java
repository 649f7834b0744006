package dev.tenon.sql;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.sql.generated.TenonSqlLexer;
import java.util.List;
import org.antlr.v4.runtime.Token;

/** Bounds the depth of a syntax tree, because every later stage walks it by recursion. */
final class Nesting {
    /** Enough for 1,000 of anything within each other, such as a subquery that is the operand of an operator. */
    static final int MAX_DEPTH = 5000;

    /** The parser looks past all opening parentheses at each of them, so its time grows with their square. */
    private static final int MAX_PARENTHESES = 1200;

    private int depth;

    void enter(Token place) {
        check(++depth, place);
    }

    void leave() {
        depth--;
    }

    /** Checks a chain that the grammar reads in a loop, and that becomes a tree of this many levels. */
    void checkChain(int length, Token place) {
        check(depth + length, place);
    }

    /** Runs before the parser. */
    static void checkParentheses(List<Token> tokens) {
        int open = 0;
        for (Token token : tokens) {
            if (token.getType() == TenonSqlLexer.OPEN && ++open > MAX_PARENTHESES) {
                throw tooDeep(MAX_PARENTHESES + " parentheses", token);
            } else if (token.getType() == TenonSqlLexer.CLOSE) {
                open--;
            }
        }
    }

    static void check(int levels, Token place) {
        if (levels > MAX_DEPTH) {
            throw tooDeep(MAX_DEPTH + " levels of operators, queries or joins", place);
        }
    }

    private static TenonException tooDeep(String limit, Token place) {
        return new TenonException(
                ErrorCode.LIMIT_EXCEEDED, "The statement nests more than " + limit, Tokens.position(place));
    }
}
