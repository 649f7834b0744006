package dev.tenon.bind.scope;

import dev.tenon.plan.SourceMap;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalValues;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A bound FROM item: its plan, and the column names that it exposes. The plan may have more columns than the scope. */
public record BoundTable(LogicalPlan plan, Scope scope) {
    /** What a query without FROM reads: one row of no columns. */
    public static final BoundTable ONE_ROW =
            new BoundTable(new LogicalValues(List.of(), List.of(List.of())), Scope.EMPTY);

    public static BoundTable of(BoundQuery query, @Nullable String schema, @Nullable String table) {
        return new BoundTable(
                query.plan(),
                Scope.of(schema, table, query.names(), query.plan().columns()));
    }

    public SourceMap.Rows rows() {
        List<Scope.Entry> entries = scope.star(List.of());
        return new SourceMap.Rows(
                plan,
                entries.stream().map(Scope.Entry::name).toList(),
                entries.stream().map(Scope.Entry::column).toList());
    }
}
