package dev.tenon.sql;

import java.util.IdentityHashMap;
import java.util.Optional;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/**
 * Where the nodes of one syntax tree stand in its text. Terms, queries and tables are known by all their text, a join by its
 * operator, and a SELECT by its FROM clause. Nodes are told apart by identity.
 */
public final class Spans {
    /** For a tree whose text nobody will edit. */
    static final Spans UNKEPT = new Spans(null);

    private final @Nullable String text;
    private final IdentityHashMap<Object, Span> spans = new IdentityHashMap<>();

    /** The characters from {@code start} up to, and not including, {@code end}. */
    public record Span(int start, int end) {}

    Spans(@Nullable String text) {
        this.text = text;
    }

    /** None for a node that stands in another text, as those of a view do. */
    public Optional<Span> of(Object node) {
        return Optional.ofNullable(spans.get(node));
    }

    <T> T note(T node, ParserRuleContext context) {
        return note(node, context.getStart(), context.getStop());
    }

    /** Tokens count code points. */
    <T> T note(T node, Token first, Token last) {
        if (text != null) {
            spans.put(
                    node,
                    new Span(
                            text.offsetByCodePoints(0, first.getStartIndex()),
                            text.offsetByCodePoints(0, last.getStopIndex() + 1)));
        }
        return node;
    }
}
