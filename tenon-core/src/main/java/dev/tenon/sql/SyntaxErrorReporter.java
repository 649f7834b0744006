package dev.tenon.sql;

import dev.tenon.error.NearNames;
import dev.tenon.error.Position;
import dev.tenon.error.TenonException;
import dev.tenon.function.scalar.StringFunctions;
import dev.tenon.sql.generated.TenonSqlLexer;
import dev.tenon.sql.generated.TenonSqlParser;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.NoViableAltException;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.IntervalSet;

/**
 * Turns a parse failure into a helpful error. It tries the most specific explanations first, and tests a suggested
 * repair by parsing again.
 */
final class SyntaxErrorReporter {
    /** A misspelled keyword parses as an alias, so the parser stops at most this many tokens after it. */
    private static final int MISSPELLING_REACH = 2;
    /** The longest list of expected tokens that a message shows. */
    private static final int MAX_EXPECTED = 4;

    private static final int MAX_QUOTED_CHARACTERS = 40;

    private static final List<String> CLAUSES =
            List.of("FROM", "WHERE", "GROUP", "HAVING", "QUALIFY", "ORDER", "LIMIT");

    private final List<Token> tokens;
    private final RecognitionException failure;
    private final Token found;

    SyntaxErrorReporter(List<Token> tokens, RecognitionException failure) {
        this.tokens = tokens;
        this.failure = failure;
        this.found = failure.getOffendingToken();
    }

    TenonException error() {
        return unclosedQuote()
                .or(() -> UnsupportedSyntax.near(tokens, found.getTokenIndex()))
                .or(this::unsupportedType)
                .or(this::misspelledKeyword)
                .or(this::earlyEnd)
                .orElseGet(() -> errorAt(found, hint()));
    }

    private Optional<TenonException> unclosedQuote() {
        Token last = tokens.get(tokens.size() - 2);
        if (last.getType() != TenonSqlLexer.UNCLOSED) {
            return Optional.empty();
        }
        String problem = switch (last.getText().charAt(0)) {
            case '\'', 'E', 'e' -> "this string is never closed; a quote inside a string is written ''";
            case '/' -> "this comment is never closed";
            default -> "this quoted name is never closed";
        };
        return Optional.of(Tokens.syntaxError("Syntax error: " + problem, Tokens.position(last)));
    }

    /**
     * The grammar allows only numbers as the parameters of a type, so the parser stops within {@code ENUM('a')} or {@code
     * ARRAY<INT>} before the type's name is resolved. It takes {@code FOREIGN KEY (a)} for a column of such a type too.
     */
    private Optional<TenonException> unsupportedType() {
        int index = found.getTokenIndex() - 1;
        if (failure.getCtx() instanceof TenonSqlParser.ElementTypeContext type) {
            index = type.getStart().getTokenIndex();
        } else if (index < 0 || !List.of("<", "(").contains(found.getText())) {
            return Optional.empty();
        }
        Token name = tokens.get(index);
        if (index > 0
                && name.getText().equalsIgnoreCase("KEY")
                && tokens.get(index - 1).getText().equalsIgnoreCase("FOREIGN")) {
            return Optional.of(TenonException.unsupported("FOREIGN KEY").at(Tokens.position(tokens.get(index - 1))));
        }
        return TypeNames.unsupported(name.getText(), Tokens.position(name));
    }

    /** Suggests a keyword only if the parser gets further with it. */
    private Optional<TenonException> misspelledKeyword() {
        int stop = found.getTokenIndex();
        Optional<TenonException> best = Optional.empty();
        int furthest = Math.min(stop + 1, tokens.size() - 1);
        for (int index = stop; index >= Math.max(0, stop - MISSPELLING_REACH); index--) {
            Token word = tokens.get(index);
            for (String keyword : keywordsNear(word)) {
                int accepted = StrictParser.acceptedCount(replaced(index, Keywords.tokenType(keyword)));
                if (accepted > furthest) {
                    furthest = accepted;
                    best = Optional.of(errorAt(word, "; did you mean " + keyword + "?"));
                }
            }
        }
        return best;
    }

    private static List<String> keywordsNear(Token word) {
        if (word.getType() != TenonSqlLexer.WORD) {
            return List.of();
        }
        return Keywords.all().stream()
                .filter(keyword ->
                        NearNames.nearest(word.getText(), List.of(keyword)).isPresent())
                .toList();
    }

    private List<Token> replaced(int index, int tokenType) {
        CommonToken repair = new CommonToken(tokens.get(index));
        repair.setType(tokenType);
        List<Token> repaired = new ArrayList<>(tokens);
        repaired.set(index, repair);
        return repaired;
    }

    private Optional<TenonException> earlyEnd() {
        int index = found.getTokenIndex();
        if (index == 0 || (found.getType() != Token.EOF && found.getType() != TenonSqlLexer.SEMICOLON)) {
            return Optional.empty();
        }
        Deque<Token> open = openParentheses();
        if (!open.isEmpty()) {
            Position position = Tokens.position(open.peek());
            return Optional.of(Tokens.syntaxError("Syntax error: this \"(\" is never closed", position));
        }
        Token last = tokens.get(index - 1);
        String message = "Syntax error: the statement ends too early, after " + quote(last) + expected();
        return Optional.of(Tokens.syntaxError(message, Tokens.position(last)));
    }

    private Deque<Token> openParentheses() {
        Deque<Token> open = new ArrayDeque<>();
        for (Token token : tokens.subList(0, found.getTokenIndex())) {
            if (token.getType() == TenonSqlLexer.OPEN) {
                open.push(token);
            } else if (token.getType() == TenonSqlLexer.CLOSE) {
                open.poll();
            }
        }
        return open;
    }

    private String hint() {
        int index = found.getTokenIndex();
        if (index == 0) {
            return "; expected a statement such as SELECT";
        }
        Token previous = tokens.get(index - 1);
        if (previous.getType() == TenonSqlLexer.SEMICOLON) {
            return "; only one statement can be run at a time";
        }
        if (found.getType() == TenonSqlLexer.CLOSE && openParentheses().isEmpty()) {
            return "; there is no \"(\" to close";
        }
        if (found.getType() == TenonSqlLexer.NUMBER_WITH_LETTERS) {
            return ForeignSyntaxCheck.adviceOnNumber(found.getText());
        }
        if (found.getText().equals("||") || previous.getText().equals("||")) {
            return "; " + StringFunctions.CONCATENATION_IS_NOT_OR;
        }
        if (found.getType() == TenonSqlLexer.STRING && previous.getType() == TenonSqlLexer.STRING) {
            return "; write a comma between two values, || to join strings, or AS before an alias";
        }
        if ("‘’“”".contains(found.getText())) {
            return "; use straight quotes: 'string' and \"name\"";
        }
        return repair(index);
    }

    /** Suggests the smallest change that makes the whole statement parse. */
    private String repair(int index) {
        if (found.getType() == Keywords.tokenType("OUTER") && parsesWithInserted(index, Keywords.tokenType("LEFT"))) {
            return "; write LEFT, RIGHT or FULL before it";
        }
        if (parsesWithInserted(index, TenonSqlLexer.NUMBER)) {
            return "; expected a value before it";
        }
        if (Keywords.isReserved(found.getType())
                && parsesAsName(index)
                && !parsesWithInserted(index, TenonSqlLexer.WORD)) {
            return "; it is a reserved word, so as a name it needs double quotes";
        }
        if (parsesWithInserted(index, TenonSqlLexer.COMMA)) {
            return "; is a comma missing before it?";
        }
        if (CLAUSES.contains(found.getText().toUpperCase(Locale.ROOT))
                && expected().isEmpty()) {
            return "; clauses come once each, in the order FROM, WHERE, GROUP BY, HAVING, QUALIFY, ORDER BY, LIMIT";
        }
        return expected();
    }

    /** Whether the statement parses once a token of this type is inserted before the one at {@code index}. */
    private boolean parsesWithInserted(int index, int tokenType) {
        List<Token> repaired = replaced(index, tokenType);
        repaired.add(index + 1, tokens.get(index));
        // A parser assigns indexes to the tokens that it reads, so it gets copies.
        repaired.replaceAll(CommonToken::new);
        return StrictParser.acceptedCount(repaired) == repaired.size();
    }

    private boolean parsesAsName(int index) {
        return StrictParser.acceptedCount(replaced(index, TenonSqlLexer.WORD)) == tokens.size();
    }

    private String expected() {
        // After lookahead, the parser knows only the tokens that it expected where the lookahead began.
        if (failure instanceof NoViableAltException choice && !found.equals(choice.getStartToken())) {
            return "";
        }
        IntervalSet expected = failure.getExpectedTokens();
        if (expected.contains(Token.EOF)) {
            return "";
        }
        if (expected.contains(TenonSqlLexer.WORD)) {
            return expected.contains(TenonSqlLexer.NUMBER) ? "; expected a value" : "; expected a name";
        }
        return expected.size() > MAX_EXPECTED
                ? ""
                : expected.toList().stream()
                        .map(SyntaxErrorReporter::describe)
                        .collect(Collectors.joining(" or ", "; expected ", ""));
    }

    private static String describe(int tokenType) {
        return switch (tokenType) {
            case TenonSqlLexer.STRING -> "a string in single quotes";
            case TenonSqlLexer.NUMBER -> "a number";
            case TenonSqlLexer.UNIT -> "a unit such as DAY";
            default -> TenonSqlLexer.VOCABULARY.getDisplayName(tokenType).replace('\'', '"');
        };
    }

    private static TenonException errorAt(Token token, String hint) {
        return Tokens.syntaxError("Syntax error at " + quote(token) + hint, Tokens.position(token));
    }

    private static String quote(Token token) {
        String text = token.getText();
        boolean cut = text.codePointCount(0, text.length()) > MAX_QUOTED_CHARACTERS;
        return '"' + (cut ? text.substring(0, text.offsetByCodePoints(0, MAX_QUOTED_CHARACTERS)) + "..." : text) + '"';
    }
}
