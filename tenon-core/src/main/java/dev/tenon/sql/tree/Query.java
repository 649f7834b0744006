package dev.tenon.sql.tree;

import dev.tenon.error.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A query: a body with its WITH, ORDER BY, OFFSET and LIMIT clauses. */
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

    /** Whether the query has no clause besides its body. */
    public boolean isBare() {
        return with.isEmpty() && order.isEmpty() && offset == null && limit == null;
    }

    /** A common table expression (CTE). Under WITH RECURSIVE it may reference itself. */
    public record NamedQuery(Name name, List<Name> columns, Query query, boolean recursive) {}

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visitQuery(this);
    }
}
