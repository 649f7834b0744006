package dev.tenon.bind;

import dev.tenon.bind.expression.OptionBinder;
import dev.tenon.bind.expression.OuterScope;
import dev.tenon.bind.query.QueryBinder;
import dev.tenon.bind.scope.BoundQuery;
import dev.tenon.bind.scope.Projection;
import dev.tenon.bind.scope.QueryOrder;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.expression.TypedExpressions;
import dev.tenon.format.FileWriters;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.Lists;
import dev.tenon.plan.SortKey;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalProject;
import dev.tenon.plan.logical.LogicalSort;
import dev.tenon.plan.statement.BoundStatement;
import dev.tenon.sql.tree.Statement;
import dev.tenon.type.Type;
import java.util.List;
import java.util.Map;

/**
 * Binds COPY. It adds to the query what the file writer does not do: formatting dates, and sorting by the partition
 * columns.
 */
final class CopyBinder {
    private final OuterScope outerScope;

    CopyBinder(OuterScope outerScope) {
        this.outerScope = outerScope;
    }

    BoundStatement bind(Statement.Copy copy) {
        Map<String, String> options = new OptionBinder(outerScope).texts(copy.options());
        BoundQuery rows = new QueryBinder(outerScope).bind(copy.query()).storable(outerScope.columns());
        List<Column> keys = FileWriters.partitionColumns(options, rows.names()).stream()
                .map(rows.plan().columns()::get)
                .toList();
        LogicalPlan plan = keys.isEmpty() ? rows.plan() : sortedFirstBy(keys, rows.plan());
        Projection projection = new Projection(plan, outerScope.columns());
        for (Column column : plan.columns()) {
            projection.add(keys.contains(column) ? column : formatted(column, options), column.name());
        }
        return new BoundStatement.Copy(
                new BoundQuery(projection.plan(), rows.names())
                        .asResult(outerScope.analysis().ctes()),
                new OptionBinder(outerScope).text(copy.path()),
                options);
    }

    /** Sorts by {@code keys}, and keeps the query's own order within each partition. */
    private static LogicalPlan sortedFirstBy(List<Column> keys, LogicalPlan plan) {
        List<SortKey> first =
                keys.stream().map(key -> new SortKey(key, false, false)).toList();
        List<SortKey> own = Lists.filter(QueryOrder.of(plan), key -> !keys.contains(key.column()));
        LogicalPlan sorted = new LogicalSort(QueryOrder.exposingKeys(plan, own), Lists.concat(first, own));
        return new LogicalProject(
                sorted, plan.columns().stream().map(Assignment::keep).toList());
    }

    private static Expression formatted(Column column, Map<String, String> options) {
        String format = switch (column.type().kind()) {
            case DATE -> options.get("dateformat");
            case TIMESTAMP, TIMESTAMP_TZ, TIMESTAMP_NS, TIMESTAMP_NS_TZ -> options.get("timestampformat");
            default -> null;
        };
        return format == null
                ? column
                : TypedExpressions.call("strftime", List.of(column, new Literal(Type.VARCHAR, format)));
    }
}
