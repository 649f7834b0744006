package dev.tenon.optimize.inequality;

import dev.tenon.expression.Column;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.optimize.tree.Nodes;
import dev.tenon.optimize.tree.OptimizerContext;
import dev.tenon.optimize.tree.OverflowFree;
import dev.tenon.plan.AggregateCall;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.JoinSearch;
import dev.tenon.plan.Lists;
import dev.tenon.plan.physical.PhysicalAggregate;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalPlans;
import dev.tenon.plan.physical.PhysicalProject;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Aggregates over a join on inequalities without making its pairs. Each inner row becomes a partial aggregate of itself, and
 * the join merges those of an outer row's matches: by running totals for one bound, and by a tree for more.
 *
 * <pre>
 * Aggregate[x.id; count(*), sum(y.v)]         Aggregate[x.id; sum(n), sum(s)]
 *   Join[y.t &lt;= x.t]                    =&gt;      Join[y.t &lt;= x.t; merges sum(n), sum(s)]
 *     x                                           x
 *     y                                           Project[n = 1, s = y.v] y
 * </pre>
 *
 * The aggregation stays, and finishes the merging. So the result is the same whichever matches the join merges, and it can
 * work in blocks or partitions as any join does. Duplicate outer rows, groups without a match and NULL bounds need no care.
 * No total is formed by subtraction, so a huge or infinite value touches only the rows that it matches. {@link
 * MatchAggregates} says which aggregates can be split, and how.
 */
final class SweepAggregation {
    private static final String REASON = "only aggregates of the matches are needed";

    private SweepAggregation() {}

    static Optional<PhysicalPlan> of(PhysicalAggregate aggregate, InequalityJoin join, OptimizerContext context) {
        List<Comparison> bounds = searchable(join.condition());
        MatchAggregates split = new MatchAggregates(join, context);
        if (bounds.isEmpty()
                || !PhysicalPlans.isDeterministic(aggregate)
                || join.dependsOnInner(aggregate.keys())
                || !aggregate.aggregates().stream().allMatch(split::add)) {
            return Optional.empty();
        }
        ComputedColumns left = new ComputedColumns(context.columns());
        ComputedColumns right = new ComputedColumns(context.columns());
        JoinSearch search = join.condition().search(bounds, left, right);
        List<Assignment> states = split.states();
        List<Expression> residual = join.condition().onLeft();
        PhysicalJoin merging = join.newJoin(
                InequalityJoin.algorithmFor(search),
                left.over(
                        join.outer(),
                        Lists.map(Lists.union(join.outerColumns(), Expressions.columnsOf(residual)), Assignment::keep)),
                right.over(join.inner(), states),
                new JoinSearch(search.keys(), search.inequalities(), List.of(), null, split.merges()),
                residual,
                Lists.concat(join.outerColumns(), Lists.map(states, Assignment::column)),
                REASON);
        PhysicalPlan merged =
                BoundBuckets.pay(merging) ? BoundBuckets.apply(merging, join, context.columns()) : merging;
        PhysicalPlan groups = new PhysicalAggregate(
                join.replacedBy(join.withInnerKeys(merged), AggregateCall.columnsReadBy(split.finals())),
                aggregate.keys(),
                split.finals(),
                aggregate.rows());
        Map<Column, Expression> results = Nodes.definitions(split.results());
        List<Column> outputs = aggregate.columns();
        return Optional.of(
                results.isEmpty()
                        ? groups
                        : new PhysicalProject(
                                groups,
                                Nodes.assign(
                                        outputs, Lists.map(outputs, column -> results.getOrDefault(column, column))),
                                groups.rows()));
    }

    /** The bounds on one inner value, and then at most one other. Empty if there are more. */
    static List<Comparison> searchable(InequalityCondition condition) {
        List<Comparison> bounds = OverflowFree.bounds(condition.bounds());
        for (Comparison first : bounds) {
            List<Comparison> others =
                    Lists.filter(bounds, bound -> !bound.right().equals(first.right()));
            if (others.size() <= 1) {
                return Lists.concat(Lists.filter(bounds, bound -> !others.contains(bound)), others);
            }
        }
        return List.of();
    }
}
