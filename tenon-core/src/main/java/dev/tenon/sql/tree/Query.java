package dev.tenon.sql.tree;

import dev.tenon.error.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A whole query: a body with the WITH before it and the ORDER BY and LIMIT after it. */
public record Query(
        List<NamedQuery> with,
        QueryBody body,
        List<SortItem> order,
        @Nullable SqlExpression offset,
        @Nullable SqlExpression limit,
        Position position)
        implements QueryBody {
    public Query(QueryBody body) {
        this(List.of(), body, List.of(), null, null, body.position());
    }

    /** Whether it is no more than its body. */
    public boolean isBare() {
        return with.isEmpty() && order.isEmpty() && offset == null && limit == null;
    }

    /** One item of a WITH. After RECURSIVE it may read itself. */
    public record NamedQuery(Name name, List<Name> columns, Query query, boolean recursive) {}

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visitQuery(this);
    }
}
