package dev.tenon.sql;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.Position;
import dev.tenon.error.TenonException;
import dev.tenon.sql.generated.TenonSqlLexer;
import dev.tenon.sql.generated.TenonSqlParser.ColumnNamesContext;
import dev.tenon.sql.generated.TenonSqlParser.PartitionNamesContext;
import dev.tenon.sql.generated.TenonSqlParser.QualifiedNameContext;
import dev.tenon.sql.tree.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.Interval;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.jspecify.annotations.Nullable;

/** Tokenizes text, and extracts positions, names and strings from tokens. */
final class Tokens {
    private Tokens() {}

    /** All tokens, ending with EOF. */
    static List<Token> of(String text, Position start) {
        TenonSqlLexer lexer = new BoundedLexer(text, start);
        List<Token> tokens = new ArrayList<>(lexer.getAllTokens());
        tokens.add(lexer.nextToken());
        LambdaArrows.mark(tokens);
        return tokens;
    }

    static List<Token> parameters(List<Token> tokens) {
        return tokens.stream()
                .filter(token -> token.getType() == TenonSqlLexer.PARAMETER)
                .toList();
    }

    static Position position(Token token) {
        return new Position(token.getLine(), token.getCharPositionInLine() + 1);
    }

    static Position position(ParserRuleContext context) {
        return position(context.getStart());
    }

    /** The source text from one token to another, comments included. */
    static String text(Token first, Token last) {
        return text(first, first.getStartIndex(), last.getStopIndex() + 1);
    }

    /** The code points from {@code start} up to {@code end} of the token's source text. */
    static String text(Token token, int start, int end) {
        return token.getInputStream().getText(Interval.of(start, end - 1));
    }

    static String text(ParserRuleContext context) {
        return text(context.getStart(), context.getStop());
    }

    /** The value of a string or name: without its quotes, and with doubled quotes and escapes decoded. */
    static String unquoted(Token token) {
        String text = token.getText();
        if (!isQuoted(token)) {
            return text;
        }
        if (Character.isLetter(text.charAt(0))) {
            return EscapeStrings.value(token);
        }
        String quote = text.substring(0, 1);
        return text.substring(1, text.length() - 1).replace(quote + quote, quote);
    }

    /** The last token of a rule, as a name. */
    static Name name(ParserRuleContext context) {
        return name(context.getStop());
    }

    static Name name(Token token) {
        String text = unquoted(token);
        if (text.isEmpty()) {
            throw syntaxError("A name cannot be empty; the empty string is ''", position(token));
        }
        return new Name(text, isQuoted(token), position(token));
    }

    static List<Name> parts(QualifiedNameContext context) {
        return Stream.concat(Stream.of(context.name()), context.label().stream())
                .map(Tokens::name)
                .toList();
    }

    static List<Name> names(@Nullable ColumnNamesContext context) {
        return context == null
                ? List.of()
                : context.name().stream().map(Tokens::name).toList();
    }

    static List<Name> partitions(@Nullable PartitionNamesContext context) {
        if (context == null) {
            return List.of();
        }
        return context.name() == null ? names(context.columnNames()) : List.of(name(context.name()));
    }

    static TenonException syntaxError(String message, Position position) {
        return new TenonException(ErrorCode.SYNTAX, message, position);
    }

    static boolean isQuoted(Token token) {
        return token.getType() == TenonSqlLexer.STRING || token.getType() == TenonSqlLexer.QUOTED_NAME;
    }

    /** The tokens of a rule itself, without those of its subrules, in upper case. */
    static List<String> keywords(ParserRuleContext context) {
        return context.children.stream()
                .filter(TerminalNode.class::isInstance)
                .map(child -> child.getText().toUpperCase(Locale.ROOT))
                .toList();
    }
}
