package dev.tenon.sql;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.Position;
import dev.tenon.error.TenonException;
import dev.tenon.sql.generated.TenonSqlLexer;
import org.antlr.v4.runtime.CharStream;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.atn.LexerATNSimulator;

/** The generated lexer, made to refuse a statement as soon as it is too long. A script may hold any number of them. */
final class BoundedLexer extends TenonSqlLexer {
    private static final int MAX_CHARACTERS = 16_000_000;

    /** The parse tree takes some hundred bytes for each. */
    private static final int MAX_TOKENS = 1_000_000;

    private int statementStart;
    private int tokens;

    BoundedLexer(String text, Position start) {
        super(CharStreams.fromString(text));
        setInterpreter(new LexerATNSimulator(this, _ATN, _decisionToDFA, _sharedContextCache) {
            @Override
            public void consume(CharStream input) {
                if (input.index() - statementStart >= MAX_CHARACTERS) {
                    throw tooLong(MAX_CHARACTERS + " characters");
                }
                super.consume(input);
            }
        });
        setLine(start.line());
        setCharPositionInLine(start.column() - 1);
    }

    @Override
    public Token nextToken() {
        Token token = super.nextToken();
        if (token.getType() == SEMICOLON) {
            statementStart = token.getStopIndex() + 1;
            tokens = 0;
        } else if (token.getType() != Token.EOF && ++tokens > MAX_TOKENS) {
            throw tooLong(MAX_TOKENS + " words, values and signs");
        }
        return token;
    }

    private TenonException tooLong(String limit) {
        return new TenonException(
                ErrorCode.LIMIT_EXCEEDED,
                "The statement that reaches line " + _tokenStartLine + " has more than " + limit
                        + "; put long lists and values in a file, and read that");
    }
}
