package dev.tenon.sql;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.Position;
import dev.tenon.error.TenonException;
import dev.tenon.sql.generated.TenonSqlLexer;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.CharStream;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.atn.LexerATNSimulator;

/**
 * The generated lexer, with limits on the characters and tokens of each statement. A script may hold any number of
 * statements. It also skips mysqldump's setup comments, and flags {@code n--1}, which MySQL does not read as a comment.
 */
final class BoundedLexer extends TenonSqlLexer {
    private static final int MAX_CHARACTERS = 16_000_000;

    /** Bounds memory: the parse tree takes a few hundred bytes per token. */
    private static final int MAX_TOKENS = 1_000_000;

    /** The versioned comments of mysqldump that do not affect the loaded rows. */
    private static final Pattern DUMP_SETUP =
            Pattern.compile("(?is)/\\*!\\d* ?(SET (?!TIME_ZONE ?= ?')|ALTER TABLE .* (DIS|EN)ABLE KEYS).*");

    private int statementStart;
    private int tokens;

    BoundedLexer(String text, Position start) {
        this(CharStreams.fromString(text), 0);
        setLine(start.line());
        setCharPositionInLine(start.column() - 1);
    }

    BoundedLexer(CharStream text, int from) {
        super(text);
        text.seek(from);
        statementStart = from;
        setInterpreter(new LexerATNSimulator(this, _ATN, _decisionToDFA, _sharedContextCache) {
            @Override
            public void consume(CharStream input) {
                if (input.index() - statementStart >= MAX_CHARACTERS) {
                    throw tooLong(MAX_CHARACTERS + " characters");
                }
                super.consume(input);
            }
        });
    }

    /** Continues at an index within or after the last token, keeping the line and column right. */
    void skipTo(int index) {
        if (index < _input.index()) {
            _input.seek(_tokenStartCharIndex);
            setLine(_tokenStartLine);
            setCharPositionInLine(_tokenStartCharPositionInLine);
            _hitEOF = false;
        }
        while (_input.index() < index) {
            getInterpreter().consume(_input);
        }
    }

    @Override
    public Token nextToken() {
        Token token = isAtDoubleMinus() ? unexpectedMinus() : super.nextToken();
        while (token.getType() == MYSQL_COMMENT
                && DUMP_SETUP.matcher(token.getText()).matches()) {
            token = super.nextToken();
        }
        if (token.getType() == SEMICOLON) {
            statementStart = token.getStopIndex() + 1;
            tokens = 0;
        } else if (token.getType() != Token.EOF && ++tokens > MAX_TOKENS) {
            throw tooLong(MAX_TOKENS + " words, values and signs");
        }
        return token;
    }

    /**
     * {@code n--1} is a subtraction in MySQL. Read as a comment, it would drop the rest of its line, such as a WHERE.
     */
    private boolean isAtDoubleMinus() {
        return _input.LA(1) == '-'
                && _input.LA(2) == '-'
                && (Character.isDigit(_input.LA(3)) || _input.LA(3) == '(')
                && tokens > 0
                && !Keywords.isReserved(_type)
                && (Character.isLetterOrDigit(_input.LA(-1)) || ")`\"?".indexOf(_input.LA(-1)) >= 0);
    }

    private Token unexpectedMinus() {
        int index = _input.index();
        Token sign = _factory.create(
                _tokenFactorySourcePair,
                UNEXPECTED,
                "-",
                DEFAULT_TOKEN_CHANNEL,
                index,
                index,
                getLine(),
                getCharPositionInLine());
        skipTo(index + 1);
        return sign;
    }

    private TenonException tooLong(String limit) {
        return new TenonException(
                ErrorCode.LIMIT_EXCEEDED,
                "The statement that reaches line " + _tokenStartLine + " has more than " + limit
                        + "; put long lists and values in a file, and read that");
    }
}
