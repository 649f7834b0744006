package dev.tenon.sql.tree;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/**
 * Maps the nodes of one syntax tree, by identity, to their ranges in the SQL text. An expression, query, table or hint
 * spans all of its text; a join spans its operator, and a SELECT its FROM clause.
 */
public final class SourceSpans {
    /** Records nothing. For a tree whose text will not be edited. */
    public static final SourceSpans DISABLED = new SourceSpans(null);

    private final @Nullable String text;
    private final IdentityHashMap<Object, Span> spans = new IdentityHashMap<>();
    private final Set<Object> parenthesized = Collections.newSetFromMap(new IdentityHashMap<>());

    /** The characters from {@code start} up to, and not including, {@code end}. */
    public record Span(int start, int end) {}

    public SourceSpans(@Nullable String text) {
        this.text = text;
    }

    /** Empty for a node from another text, such as the definition of a view. */
    public Optional<Span> of(Object node) {
        return Optional.ofNullable(spans.get(node));
    }

    public <T> T put(T node, ParserRuleContext context) {
        return put(node, context.getStart(), context.getStop());
    }

    public <T> T put(T node, Token first, Token last) {
        return put(node, first.getStartIndex(), last.getStopIndex() + 1);
    }

    /** {@code start} and {@code end} count code points, as ANTLR's tokens do. */
    public <T> T put(T node, int start, int end) {
        if (text != null) {
            spans.put(node, span(start, end));
        }
        return node;
    }

    public Span between(Token first, Token last) {
        return span(first.getStartIndex(), last.getStopIndex() + 1);
    }

    public void markParenthesized(SqlExpression expression) {
        if (text != null) {
            parenthesized.add(expression);
        }
    }

    /** Whether the expression's span includes a pair of enclosing parentheses. */
    public boolean isParenthesized(Object node) {
        return parenthesized.contains(node);
    }

    private Span span(int start, int end) {
        String whole = Objects.requireNonNull(text);
        return new Span(whole.offsetByCodePoints(0, start), whole.offsetByCodePoints(0, end));
    }
}
