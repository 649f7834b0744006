package dev.tenon.change;

import dev.tenon.backend.PlanRunner;
import dev.tenon.catalog.source.TableSource;
import dev.tenon.catalog.statistics.ColumnStatistics;
import dev.tenon.catalog.statistics.TableStatistics;
import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Expression;
import dev.tenon.expression.IsNull;
import dev.tenon.expression.Literal;
import dev.tenon.function.AggregateFunction;
import dev.tenon.plan.AggregateCall;
import dev.tenon.plan.Alias;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.SortKey;
import dev.tenon.plan.logical.LogicalAggregate;
import dev.tenon.plan.logical.LogicalJoin;
import dev.tenon.plan.logical.LogicalLimit;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalScan;
import dev.tenon.plan.logical.LogicalSharedScan;
import dev.tenon.plan.logical.LogicalSort;
import dev.tenon.plan.logical.LogicalWith;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Vectors;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Computes the statistics for ANALYZE. Each column is counted exactly, since only that can prove it unique, by this plan:
 *
 * <pre>
 * WITH groups AS (SELECT value, count(*) AS n FROM table GROUP BY value)
 * SELECT * FROM (SELECT * FROM groups ORDER BY n DESC LIMIT 17), (SELECT count(value), sum(n), ... FROM groups)
 * </pre>
 */
final class StatisticsCollector {
    private final ColumnFactory columns;
    private final PlanRunner runner;

    StatisticsCollector(ColumnFactory columns, PlanRunner runner) {
        this.columns = columns;
        this.runner = runner;
    }

    TableStatistics of(TableSource table) {
        List<ColumnStatistics> counted = IntStream.range(0, table.fields().size())
                .mapToObj(field -> statistics(table.fields().get(field).type(), runner.fetchAll(plan(table, field))))
                .toList();
        return new TableStatistics(table.rowCount(), 0, counted);
    }

    private LogicalPlan plan(TableSource table, int field) {
        Column value = columns.create("value", table.fields().get(field).type());
        LogicalPlan scan =
                new LogicalScan(table, new Alias(table.name(), columns.nextId()), List.of(value), List.of(field));
        LogicalPlan groups = new LogicalAggregate(
                scan, List.of(value), List.of(call(AggregateFunction.COUNT_ROWS, List.of(), Literal.TRUE)));
        int id = columns.nextId();
        LogicalPlan ranked = read(id, groups);
        List<SortKey> order = List.of(
                new SortKey(ranked.columns().get(1), true, false),
                new SortKey(ranked.columns().get(0), false, false));
        // One more, as NULL may be among them.
        LogicalPlan commonest =
                new LogicalLimit(new LogicalSort(ranked, order), 0, ColumnStatistics.MAX_FREQUENT_VALUES + 1);
        LogicalPlan all = read(id, groups);
        List<Expression> count = List.of(all.columns().get(1));
        LogicalPlan totals = new LogicalAggregate(
                all,
                List.of(),
                List.of(
                        call(AggregateFunction.COUNT, List.of(all.columns().get(0)), Literal.TRUE),
                        call(AggregateFunction.SUM, count, Literal.TRUE),
                        call(
                                AggregateFunction.MAX,
                                count,
                                new IsNull(all.columns().get(0)))));
        return new LogicalWith(id, "groups", groups, new LogicalJoin(JoinKind.INNER, commonest, totals, Literal.TRUE));
    }

    private AggregateCall call(AggregateFunction function, List<Expression> arguments, Expression filter) {
        Type type = function.resultType(arguments.stream().map(Expression::type).toList());
        return new AggregateCall(columns.create(function.sqlName(), type), function, arguments, false, filter);
    }

    private LogicalPlan read(int id, LogicalPlan groups) {
        return new LogicalSharedScan(
                id,
                new Alias("groups", columns.nextId()),
                groups.columns().stream().map(columns::copy).toList(),
                groups.columns());
    }

    private static ColumnStatistics statistics(Type type, List<Batch> result) {
        if (result.isEmpty()) {
            return new ColumnStatistics(0, 0, List.of(), true, true);
        }
        long distinct = number(result.get(0), 2, 0);
        long rows = number(result.get(0), 3, 0);
        long nulls = number(result.get(0), 4, 0);
        List<ColumnStatistics.Frequent> frequent = new ArrayList<>();
        for (Batch batch : result) {
            for (int row = 0; row < batch.size(); row++) {
                Object value = Vectors.get(type, batch.column(0), row);
                if (value != null && ColumnStatistics.isFrequent(number(batch, 1, row), rows)) {
                    frequent.add(new ColumnStatistics.Frequent(value, (double) number(batch, 1, row) / rows));
                }
            }
        }
        frequent.sort(
                Comparator.comparingDouble(ColumnStatistics.Frequent::share).reversed());
        return new ColumnStatistics(
                (double) distinct,
                (double) nulls / rows,
                frequent.stream().limit(ColumnStatistics.MAX_FREQUENT_VALUES).toList(),
                true,
                distinct + Math.min(nulls, 1) == rows);
    }

    private static long number(Batch batch, int column, int row) {
        return Vectors.get(Type.HUGEINT, batch.column(column), row) instanceof Number number ? number.longValue() : 0;
    }
}
