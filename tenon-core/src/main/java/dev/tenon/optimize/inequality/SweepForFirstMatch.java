package dev.tenon.optimize.inequality;

import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Literal;
import dev.tenon.function.AggregateFunction;
import dev.tenon.function.RankingFunction;
import dev.tenon.plan.AggregateCall;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.JoinAlgorithm;
import dev.tenon.plan.JoinKey;
import dev.tenon.plan.JoinSearch;
import dev.tenon.plan.Lists;
import dev.tenon.plan.SortKey;
import dev.tenon.plan.WindowCall;
import dev.tenon.plan.logical.LogicalLimit;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalSharedScan;
import dev.tenon.plan.physical.PhysicalWindow;
import dev.tenon.plan.physical.PhysicalWith;
import dev.tenon.type.Type;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Finds each outer row's first match in an order that the join's inequalities say nothing about, such as the cheapest earlier
 * offer. The inner rows are numbered in that order, the join merges its matches by their least number as for a {@link
 * SweepAggregation}, and a second join fetches that row.
 *
 * <pre>
 * Window[row_number() PARTITION BY x.id ORDER BY y.v; top 1]         the same window
 *   Join[y.t &lt;= x.t] x, y                                       =&gt;     With y' = Window[n = row_number() ORDER BY y.v] y
 *                                                                        Join[n = m]
 *                                                                          Join[y.t &lt;= x.t; merges m = min(n)] x, y'
 *                                                                          y'
 * </pre>
 *
 * The window gets some of each outer row's pairs, none twice, and among them the first. That is enough for the reason that
 * {@link JoinToAsOfJoin} gives. Ties would be lost, so only {@code row_number} qualifies.
 */
final class SweepForFirstMatch {
    private static final String NAME = "candidates";

    private SweepForFirstMatch() {}

    static Optional<PhysicalPlan> of(PhysicalWindow window, InequalityJoin join, ColumnFactory columns) {
        List<OrderKey> order = join.orderOfFirstMatch(window);
        List<Comparison> bounds = SweepAggregation.searchable(join.condition());
        if (order.isEmpty()
                || bounds.isEmpty()
                || JoinToAsOfJoin.keepsTies(window)
                || !order.stream()
                        .allMatch(key -> key.isComputableFrom(join.inner().columns()))) {
            return Optional.empty();
        }
        ComputedColumns sortKeys = new ComputedColumns(columns);
        List<SortKey> sorted = Lists.map(order, key -> key.in(sortKeys));
        Column number = columns.create("row_number", Type.BIGINT);
        double rows = join.inner().rows();
        PhysicalPlan numbered = new PhysicalWindow(
                sortKeys.beside(join.inner()),
                List.of(),
                sorted,
                List.of(new WindowCall.Ranking(number, RankingFunction.ROW_NUMBER, List.of())),
                LogicalLimit.ALL,
                rows);
        int id = columns.nextId();
        PhysicalPlan again = new PhysicalSharedScan(id, NAME, numbered.columns(), numbered.columns(), List.of(), rows);

        ComputedColumns left = new ComputedColumns(columns);
        ComputedColumns right = new ComputedColumns(columns);
        JoinSearch search = join.condition().search(bounds, left, right);
        Column least = columns.create("first", Type.BIGINT);
        List<Column> outer = join.outputsOf(join.outer());
        PhysicalPlan merging = join.newJoin(
                InequalityJoin.algorithmFor(search),
                left.beside(join.outer()),
                right.over(again, List.of(new Assignment(least, number))),
                new JoinSearch(
                        search.keys(),
                        search.inequalities(),
                        List.of(),
                        null,
                        List.of(new AggregateCall(least, AggregateFunction.MIN, List.of(least), false, Literal.TRUE))),
                join.condition().onLeft(),
                Lists.concat(outer, List.of(least)),
                "only the first match is needed");
        List<Column> fetched = Lists.concat(join.outputsOf(join.inner()), List.of(number));
        PhysicalPlan pairs = join.newJoin(
                JoinAlgorithm.HASH,
                merging,
                new PhysicalSharedScan(id, NAME, fetched, fetched, List.of(), rows),
                new JoinSearch(List.of(new JoinKey(least, number, JoinKey.NullRule.NO_MATCH)), List.of(), List.of()),
                List.of(),
                Lists.concat(outer, join.outputsOf(join.inner())),
                "fetches the first match");
        return Optional.of(JoinToAsOfJoin.over(
                window,
                join.replacedBy(new PhysicalWith(id, NAME, numbered, List.of(), pairs, pairs.rows()), Set.of())));
    }
}
