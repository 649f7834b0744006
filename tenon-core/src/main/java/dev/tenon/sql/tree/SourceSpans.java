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
 * Where the nodes of one syntax tree stand in its text. Terms, queries, tables and hints are known by all their text, a join by its
 * operator, and a SELECT by its FROM clause. Nodes are told apart by identity.
 */
public final class SourceSpans {
    /** For a tree whose text nobody will edit. */
    public static final SourceSpans UNKEPT = new SourceSpans(null);

    private final @Nullable String text;
    private final IdentityHashMap<Object, Span> spans = new IdentityHashMap<>();
    private final Set<Object> parenthesized = Collections.newSetFromMap(new IdentityHashMap<>());

    /** The characters from {@code start} up to, and not including, {@code end}. */
    public record Span(int start, int end) {}

    public SourceSpans(@Nullable String text) {
        this.text = text;
    }

    /** None for a node that stands in another text, as those of a view do. */
    public Optional<Span> of(Object node) {
        return Optional.ofNullable(spans.get(node));
    }

    public <T> T put(T node, ParserRuleContext context) {
        return put(node, context.getStart(), context.getStop());
    }

    public <T> T put(T node, Token first, Token last) {
        return put(node, first.getStartIndex(), last.getStopIndex() + 1);
    }

    /** The places are in code points, which is what tokens count. */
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

    /** Whether the term's text starts and ends with parentheses of its own. */
    public boolean isEnclosed(Object node) {
        return parenthesized.contains(node);
    }

    private Span span(int start, int end) {
        String whole = Objects.requireNonNull(text);
        return new Span(whole.offsetByCodePoints(0, start), whole.offsetByCodePoints(0, end));
    }
}
