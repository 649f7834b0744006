package dev.tenon.sql;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.sql.generated.TenonSqlLexer;
import java.util.List;
import org.antlr.v4.runtime.Token;

/** Bounds the depth of a syntax tree, because every later stage walks it by recursion. */
final class Nesting {
    /** Deep enough for generated SQL, and shallow enough for every stage on a thread with the default stack. */
    static final int MAX_DEPTH = 400;

    /** Reading and binding a query takes several times the stack that an operator does. */
    private static final int LEVELS_PER_QUERY = 3;

    private int depth;

    void enter(Token place) {
        check(++depth, place);
    }

    void leave() {
        depth--;
    }

    void enterQuery(Token place) {
        depth += LEVELS_PER_QUERY;
        check(depth, place);
    }

    void leaveQuery() {
        depth -= LEVELS_PER_QUERY;
    }

    /** Checks a chain that the grammar reads in a loop, and that becomes a tree of this many levels. */
    void checkChain(int length, Token place) {
        check(depth + length, place);
    }

    /** Runs before the parser, which looks past all opening parentheses at each of them. */
    static void checkParentheses(List<Token> tokens) {
        int open = 0;
        for (Token token : tokens) {
            if (token.getType() == TenonSqlLexer.OPEN) {
                check(++open, token);
            } else if (token.getType() == TenonSqlLexer.CLOSE) {
                open--;
            }
        }
    }

    static void check(int levels, Token place) {
        if (levels > MAX_DEPTH) {
            throw new TenonException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "The statement nests more than " + MAX_DEPTH
                            + " levels of operators or joins; a subquery counts as " + LEVELS_PER_QUERY,
                    Tokens.position(place));
        }
    }
}
