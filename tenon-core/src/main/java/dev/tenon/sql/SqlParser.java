package dev.tenon.sql;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.Position;
import dev.tenon.error.TenonException;
import dev.tenon.sql.generated.TenonSqlLexer;
import dev.tenon.sql.generated.TenonSqlParser;
import dev.tenon.sql.tree.Hint;
import dev.tenon.sql.tree.MacroDefinition;
import dev.tenon.sql.tree.Name;
import dev.tenon.sql.tree.ParsedQuery;
import dev.tenon.sql.tree.Query;
import dev.tenon.sql.tree.SourceSpans;
import dev.tenon.sql.tree.Statement;
import dev.tenon.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;

/**
 * The entry point of the parser. Only the parse methods reject text: the others accept incomplete input, as a shell has
 * it.
 */
public final class SqlParser {
    private static final Position START = new Position(1, 1);

    private SqlParser() {}

    /** Parses one statement, which may end with a semicolon. */
    public static Statement parse(String sql) {
        return parse(new StatementText(sql, START));
    }

    /** Parses a statement of a script. Positions, in the tree and in errors, are those in the script. */
    public static Statement parse(StatementText text) {
        return parse(text, SourceSpans.DISABLED);
    }

    /** Parses text that is known to be a query, and keeps the source spans. */
    public static ParsedQuery parseQuery(String sql) {
        StatementText text = new StatementText(sql, START);
        SourceSpans spans = new SourceSpans(sql);
        Query query = ((Statement.Select) parse(text, spans)).query();
        return new ParsedQuery(sql, query, spans, HintAstBuilder.all(Tokens.of(sql, START), spans));
    }

    private static Statement parse(StatementText text, SourceSpans spans) {
        List<Token> tokens = Tokens.of(text.sql(), text.start());
        if (tokens.size() == 1) {
            throw new TenonException(ErrorCode.SYNTAX, "There is no statement to run", text.start());
        }
        MySqlStrings.check(text.sql(), tokens);
        ForeignSyntaxCheck.checkTokens(tokens);
        DepthLimit.checkTokens(tokens);
        return new StatementAstBuilder(new QueryAstBuilder(tokens, spans)).visit(StrictParser.parse(tokens));
    }

    /** The text of a query with each {@code ?} replaced by its value. */
    public static String withParameters(String sql, List<ParameterText> values) {
        return values.isEmpty() ? sql : ParameterText.substitute(sql, Tokens.of(sql, START), values);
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

    /** The parts of a name such as {@code shop."order id"}, all at the given position; none if the text is no name. */
    public static List<Name> parseName(String text, Position position) {
        List<Token> tokens = Tokens.of(text, START);
        List<Name> parts = new ArrayList<>();
        for (int index = 0; index + 1 < tokens.size(); index += 2) {
            Token next = tokens.get(index + 1);
            if (next.getType() != Token.EOF && !next.getText().equals(".")) {
                return List.of();
            }
            parts.add(new Name(Tokens.unquoted(tokens.get(index)), Tokens.isQuoted(tokens.get(index)), position));
        }
        return List.copyOf(parts);
    }

    /** Parses text that is known to be the parameters and body of a macro. */
    public static MacroDefinition parseMacro(String text) {
        List<Token> tokens = Tokens.of(text, START);
        return new StatementAstBuilder(new QueryAstBuilder(tokens, SourceSpans.DISABLED))
                .macro(StrictParser.parseMacro(tokens));
    }

    /** The statements of a script, leaving out empty ones and the comments between them. */
    public static List<StatementText> split(String script) {
        List<StatementText> statements = new ArrayList<>();
        split(script, statements);
        return List.copyOf(statements);
    }

    /**
     * Returns whether the last statement ends with a semicolon. A statement with MySQL's escapes is kept in one piece,
     * so that no part of it runs.
     */
    private static boolean split(String script, List<StatementText> statements) {
        BoundedLexer lexer = new BoundedLexer(script, START);
        MySqlStrings mySql = new MySqlStrings(script);
        boolean hasBackslash = script.contains("\\'");
        Token token = lexer.nextToken();
        while (token.getType() != Token.EOF) {
            Token first = token;
            int end = first.getStartIndex();
            boolean rereads = hasBackslash;
            for (;
                    token.getType() != TenonSqlLexer.SEMICOLON && token.getType() != Token.EOF;
                    token = lexer.nextToken()) {
                if (rereads && MySqlStrings.escapesQuote(token)) {
                    mySql.statementEnd(first, token).ifPresent(lexer::skipTo);
                    rereads = false;
                }
                end = lexer.getCharIndex();
            }
            if (end > first.getStartIndex()) {
                statements.add(
                        new StatementText(Tokens.text(first, first.getStartIndex(), end), Tokens.position(first)));
            }
            if (token.getType() == Token.EOF) {
                return false;
            }
            token = lexer.nextToken();
        }
        return true;
    }

    /** Whether a shell can run its input: the text ends with a semicolon, or holds only comments. */
    public static boolean isComplete(String text) {
        try {
            return split(text, new ArrayList<>());
        } catch (TenonException tooLong) {
            // Running the statement reports the error.
            return true;
        }
    }

    /** The number of {@code ?} outside of strings and comments. */
    public static int parameterCount(String sql) {
        return Tokens.parameters(Tokens.of(sql, START)).size();
    }

    /** All hints of a statement, at any position. */
    public static List<Hint> hints(StatementText text) {
        return text.sql().contains("/*+")
                ? HintAstBuilder.all(Tokens.of(text.sql(), text.start()), SourceSpans.DISABLED)
                : List.of();
    }

    /** The keywords, in upper case and sorted. */
    public static List<String> keywords() {
        return List.copyOf(Keywords.all());
    }
}
