package dev.tenon.sql;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.Position;
import dev.tenon.error.TenonException;
import dev.tenon.sql.generated.TenonSqlLexer;
import dev.tenon.sql.generated.TenonSqlParser;
import dev.tenon.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;

/** Reads SQL text. Only the parse methods reject any: the others take whatever a user has typed so far. */
public final class SqlParser {
    private static final Position START = new Position(1, 1);

    private SqlParser() {}

    /** Parses one statement, which may end with a semicolon. */
    public static Statement parse(String sql) {
        return parse(new StatementText(sql, START));
    }

    /** Parses a statement of a script. Positions, in the tree and in errors, are those in the script. */
    public static Statement parse(StatementText text) {
        return parse(text, Spans.UNKEPT);
    }

    /** For a text that is known to be a query. */
    public static ParsedQuery parseQuery(String sql) {
        StatementText text = new StatementText(sql, START);
        Spans spans = new Spans(sql);
        return new ParsedQuery(sql, ((Statement.Select) parse(text, spans)).query(), spans, hints(text));
    }

    private static Statement parse(StatementText text, Spans spans) {
        List<Token> tokens = Tokens.of(text.sql(), text.start());
        if (tokens.size() == 1) {
            throw new TenonException(ErrorCode.SYNTAX, "There is no statement to run", text.start());
        }
        Nesting.checkTokens(tokens);
        return new StatementReader(new QueryReader(tokens, spans)).visit(StrictParser.parse(tokens));
    }

    /** The text with these values, which are SQL, in the places of its {@code ?}. */
    public static String withParameters(String sql, List<String> values) {
        StringBuilder filled = new StringBuilder(sql);
        List<Token> places = Tokens.parameters(Tokens.of(sql, START));
        for (int index = places.size() - 1; index >= 0; index--) {
            int offset = sql.offsetByCodePoints(0, places.get(index).getStartIndex());
            filled.replace(offset, offset + 1, values.get(index));
        }
        return filled.toString();
    }

    /** The text with underscores for its strings and quoted names, so that a search finds only syntax and comments. */
    public static String withoutQuoted(String sql) {
        StringBuilder blanked = new StringBuilder(sql);
        for (Token token : Tokens.of(sql, START)) {
            if (Tokens.isQuoted(token)) {
                int start = sql.offsetByCodePoints(0, token.getStartIndex());
                int length = token.getText().length();
                blanked.replace(start, start + length, "_".repeat(length));
            }
        }
        return blanked.toString();
    }

    /** The text of the query that a statement runs, explains, copies or stores, if it has one. */
    public static Optional<String> queryOf(String sql) {
        ParserRuleContext statement = StrictParser.parse(Tokens.of(sql, START));
        return statement instanceof TenonSqlParser.CreateViewContext
                ? Optional.empty()
                : Optional.ofNullable(statement.getRuleContext(TenonSqlParser.QueryContext.class, 0))
                        .map(Tokens::text);
    }

    /** Parses the name of a type, such as {@code DECIMAL(12, 2)}. */
    public static Type parseType(String text) {
        return TypeNames.resolve(StrictParser.parseType(Tokens.of(text, START))
                .orElseThrow(() -> new TenonException(ErrorCode.UNKNOWN_OBJECT, "There is no type \"" + text + "\"")));
    }

    /** The statements of a script, leaving out empty ones and the comments between them. */
    public static List<StatementText> split(String script) {
        List<StatementText> statements = new ArrayList<>();
        TenonSqlLexer lexer = new BoundedLexer(script, START);
        Token first = null;
        Token last = null;
        Token token;
        do {
            token = lexer.nextToken();
            if (token.getType() != TenonSqlLexer.SEMICOLON && token.getType() != Token.EOF) {
                first = first == null ? token : first;
                last = token;
            } else if (first != null && last != null) {
                statements.add(new StatementText(Tokens.text(first, last), Tokens.position(first)));
                first = null;
            }
        } while (token.getType() != Token.EOF);
        return List.copyOf(statements);
    }

    /** Whether a shell has nothing more to wait for: the text ends with a semicolon, or holds only comments. */
    public static boolean isComplete(String text) {
        try {
            List<Token> tokens = Tokens.of(text, START);
            return tokens.size() == 1 || tokens.get(tokens.size() - 2).getType() == TenonSqlLexer.SEMICOLON;
        } catch (TenonException tooLong) {
            // Running it gives the refusal.
            return true;
        }
    }

    /** The number of {@code ?} outside of strings and comments. */
    public static int parameterCount(String sql) {
        return Tokens.parameters(Tokens.of(sql, START)).size();
    }

    /** Every hint of a statement, wherever it stands. */
    public static List<Hint> hints(StatementText text) {
        return text.sql().contains("/*+") ? HintReader.all(Tokens.of(text.sql(), text.start())) : List.of();
    }

    /** The keywords, in upper case and in order. */
    public static List<String> keywords() {
        return List.copyOf(Keywords.all());
    }
}
