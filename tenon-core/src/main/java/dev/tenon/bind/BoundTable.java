package dev.tenon.bind;

import dev.tenon.plan.LogicalPlan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Part of a FROM clause. The plan may have more columns than the scope names. */
record BoundTable(LogicalPlan plan, Scope scope) {
    /** What a query without FROM reads: one row of no columns. */
    static final BoundTable ONE_ROW =
            new BoundTable(new LogicalPlan.Values(List.of(), List.of(List.of())), Scope.EMPTY);

    static BoundTable of(BoundQuery query, @Nullable String schema, @Nullable String table) {
        return new BoundTable(
                query.plan(),
                Scope.of(schema, table, query.names(), query.plan().columns()));
    }
}
