package dev.tenon.sql;

import dev.tenon.error.Position;
import dev.tenon.sql.generated.TenonSqlLexer;
import dev.tenon.sql.tree.Hint;
import dev.tenon.sql.tree.SourceSpans;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Parses the hints of one statement. The lexer skips comments, so hints are found in the gaps between tokens. */
final class HintAstBuilder {
    /** Matches line comments too, so that hint-like text within one is skipped. */
    private static final Pattern COMMENT = Pattern.compile("(?:--|#)[^\\r\\n]*|/\\*(\\+)?(.*?)\\*/", Pattern.DOTALL);

    /** The nesting limit of hint arguments: far deeper than any join tree, and safe for the stack. */
    private static final int MAX_DEPTH = 200;

    private final List<Token> tokens;
    private int next;

    private HintAstBuilder(List<Token> tokens) {
        this.tokens = tokens;
    }

    /** All hints of a statement, in text order. */
    static List<Hint> all(List<Token> tokens, SourceSpans spans) {
        List<Hint> hints = new ArrayList<>();
        for (int index = 0; index < tokens.size(); index++) {
            hints.addAll(before(tokens, index, spans));
        }
        return hints;
    }

    /** The hints between a token and the one before it. */
    static List<Hint> before(List<Token> tokens, int index, SourceSpans spans) {
        Token token = tokens.get(index);
        int start = index == 0 ? 0 : tokens.get(index - 1).getStopIndex() + 1;
        List<Hint> hints = new ArrayList<>();
        if (token.getStartIndex() - start >= "/*+*/".length()) {
            String gap = Tokens.text(token, start, token.getStartIndex());
            Matcher comments = COMMENT.matcher(gap);
            while (comments.find()) {
                if (comments.group(1) != null) {
                    new HintAstBuilder(Tokens.of(comments.group(2), Tokens.position(token)))
                            .readInto(
                                    hints,
                                    Tokens.position(token),
                                    spans,
                                    start + gap.codePointCount(0, comments.start(2)));
                }
            }
        }
        return hints;
    }

    /** Parses the hints of one comment, whose text starts at {@code offset} in the statement. */
    private void readInto(List<Hint> hints, Position position, SourceSpans spans, int offset) {
        while (!isAtEnd()) {
            Token first = tokens.get(next++);
            if (first.getType() != TenonSqlLexer.COMMA) {
                List<Hint.Item> items = take("(") ? list(")", 0) : List.of();
                String name = items == null ? "" : first.getText().toUpperCase(Locale.ROOT);
                String text = Tokens.text(first, tokens.get(next - 1)).strip();
                hints.add(spans.put(
                        new Hint(text, name, items == null ? List.of() : items, position),
                        offset + first.getStartIndex(),
                        offset + tokens.get(next - 1).getStopIndex() + 1));
            }
        }
    }

    /** Parses the items up to the closing bracket. Returns null if it is missing. */
    private @Nullable List<Hint.Item> list(String close, int depth) {
        List<Hint.Item> items = new ArrayList<>();
        while (!take(close)) {
            if (isAtEnd() || depth > MAX_DEPTH) {
                next = tokens.size() - 1;
                return null;
            }
            String inner = take("(") ? ")" : take("{") ? "}" : null;
            if (inner != null) {
                List<Hint.Item> list = list(inner, depth + 1);
                if (list == null) {
                    return null;
                }
                items.add(new Hint.Item(null, list));
            } else if (!take(",")) {
                items.add(new Hint.Item(word(), List.of()));
            }
        }
        return List.copyOf(items);
    }

    /** Parses one word. A qualified name yields its last part, and a number keeps its sign. */
    private String word() {
        String word = unquoted(tokens.get(next++));
        if (word.equals("-")
                && !isAtEnd()
                && Character.isDigit(tokens.get(next).getText().charAt(0))) {
            return word + tokens.get(next++).getText();
        }
        while (take(".") && !isAtEnd()) {
            word = unquoted(tokens.get(next++));
        }
        return word;
    }

    /** Leaves an escape string undecoded, since a bad escape in a hint must not fail the statement. */
    private static String unquoted(Token token) {
        return Character.isLetter(token.getText().charAt(0)) ? token.getText() : Tokens.unquoted(token);
    }

    private boolean take(String symbol) {
        boolean found = !isAtEnd() && tokens.get(next).getText().equals(symbol);
        next += found ? 1 : 0;
        return found;
    }

    private boolean isAtEnd() {
        return next == tokens.size() - 1;
    }
}
