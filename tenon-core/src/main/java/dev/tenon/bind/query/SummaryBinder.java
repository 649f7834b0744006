package dev.tenon.bind.query;

import dev.tenon.bind.expression.OuterScope;
import dev.tenon.bind.scope.BoundTable;
import dev.tenon.bind.scope.Projection;
import dev.tenon.bind.scope.Scope;
import dev.tenon.catalog.SqlText;
import dev.tenon.expression.Column;
import dev.tenon.expression.Literal;
import dev.tenon.expression.TypedExpressions;
import dev.tenon.expression.VolatileFunction;
import dev.tenon.plan.Lists;
import dev.tenon.plan.logical.LogicalPlans;
import dev.tenon.plan.logical.LogicalScan;
import dev.tenon.sql.SqlParser;
import dev.tenon.sql.tree.QueryBody;
import dev.tenon.type.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Binds SUMMARIZE as one aggregation over all columns, whose results are unnested into a row for each. */
record SummaryBinder(OuterScope outerScope, BoundTable input) {
    /** A quantile keeps its values in memory, so those of all columns together are taken from a sample of about this size. */
    private static final double SAMPLED_VALUES = 1_000_000;

    BoundTable bind() {
        List<Scope.Entry> entries = input.scope().star(List.of());
        List<Column> columns = Lists.map(entries, Scope.Entry::column);
        long rows = LogicalPlans.nodes(outerScope.analysis().ctes().wrap(input.plan())).stream()
                .mapToLong(
                        node -> node instanceof LogicalScan scan ? scan.source().rowCount() : 1)
                .max()
                .orElse(1);
        double share = SAMPLED_VALUES / Math.max(1.0, (double) rows * columns.size());
        Projection sampled = Projection.extending(input.plan(), outerScope.columns());
        Column draw = sampled.add(
                share < 1
                        ? VolatileFunction.identify(TypedExpressions.call("random", List.of()), outerScope.columns())
                        : new Literal(Type.DOUBLE, 0.0),
                "draw");
        Map<String, IntFunction<String>> statistics = new LinkedHashMap<>();
        statistics.put("column_name", index -> SqlText.quoted(entries.get(index).name(), '\''));
        statistics.put(
                "column_type", index -> SqlText.quoted(columns.get(index).type().toString(), '\''));
        statistics.put("min", index -> "min(c" + index + ")::VARCHAR");
        statistics.put("max", index -> "max(c" + index + ")::VARCHAR");
        statistics.put("approx_unique", index -> "count(DISTINCT c" + index + ")");
        statistics.put(
                "avg", index -> (columns.get(index).type().isNumeric() ? "avg(c" + index + ")" : "NULL") + "::VARCHAR");
        statistics.put(
                "std",
                index -> (columns.get(index).type().isNumeric() ? "stddev(c" + index + ")" : "NULL") + "::VARCHAR");
        for (int percent : List.of(25, 50, 75)) {
            statistics.put(
                    "q" + percent,
                    index -> (hasQuantiles(columns.get(index).type())
                                    ? "quantile_disc(c" + index + ", 0." + percent + ") FILTER (draw < " + share + ")"
                                    : "NULL")
                            + "::VARCHAR");
        }
        statistics.put("count", index -> "count(*)");
        statistics.put(
                "null_percentage",
                index -> "(100 - 100 * (count(c" + index + ") / nullif(count(*), 0)))::DECIMAL(9, 2)");
        String sql = statistics.entrySet().stream()
                .map(statistic -> IntStream.range(0, columns.size())
                        .mapToObj(statistic.getValue())
                        .collect(Collectors.joining(", ", "unnest([", "]) AS \"" + statistic.getKey() + "\"")))
                .collect(Collectors.joining(", ", "SELECT ", ""));
        List<String> names = Stream.concat(
                        IntStream.range(0, columns.size()).mapToObj(index -> "c" + index), Stream.of("draw"))
                .toList();
        BoundTable numbered =
                new BoundTable(sampled.plan(), Scope.of(null, null, names, Lists.concat(columns, List.of(draw))));
        QueryBody.Select select =
                (QueryBody.Select) SqlParser.parseQuery(sql).query().body();
        return BoundTable.of(new SelectBinder(outerScope, select, numbered).bind(List.of()), null, null);
    }

    private static boolean hasQuantiles(Type type) {
        return type.isNumeric() || type.isDateOrTimestamp() || type.isTime();
    }
}
