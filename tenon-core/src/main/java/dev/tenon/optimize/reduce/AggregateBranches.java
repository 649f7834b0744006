package dev.tenon.optimize.reduce;

import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Expressions;
import dev.tenon.function.AggregateFunction;
import dev.tenon.optimize.tree.Nodes;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.Lists;
import dev.tenon.plan.PartialAggregates;
import dev.tenon.plan.logical.LogicalAggregate;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.type.ExactRange;
import java.util.List;
import java.util.Map;

/**
 * Aggregates each branch of a union by itself, so that eager aggregation reaches the joins in it.
 *
 * <pre>
 * Aggregate[k; count(*)]        Aggregate[k; sum(n)]
 *   UnionAll               =&gt;     UnionAll
 *     A                             Aggregate[k; n = count(*)] A
 *     B                             Aggregate[k; n = count(*)] B
 * </pre>
 *
 * The Expand of several DISTINCT aggregates is such a union, with a copy of its input in each branch. Each copy then needs only
 * one of the distinct arguments, where the Expand needs all their combinations.
 */
record AggregateBranches(ColumnFactory columns) {
    /** Moments cannot be split again, and the sum of one branch must fit its type wherever the total does. */
    static boolean canSplit(InlinedAggregate aggregate) {
        return aggregate.calls().stream().noneMatch(PartialAggregates::handlesMoments)
                && aggregate.calls().stream()
                        .filter(call ->
                                call.function() == AggregateFunction.SUM || call.function() == AggregateFunction.AVG)
                        .map(call -> call.arguments().get(0).type())
                        .noneMatch(type ->
                                ExactRange.isExact(type) && ExactRange.digits(type) > Factoring.MAX_TERM_DIGITS);
    }

    /** For an aggregation whose input is a UNION ALL. */
    LogicalPlan apply(InlinedAggregate aggregate) {
        PartialAggregates split = new PartialAggregates(aggregate.calls(), columns);
        InlinedAggregate partial =
                new InlinedAggregate(aggregate.input(), aggregate.keys(), split.parts(), aggregate.filters());
        List<LogicalPlan> branches = Lists.map(aggregate.input().inputs(), branch -> branch(partial, branch));
        List<Column> keys = Lists.map(aggregate.keys(), Assignment::column);
        LogicalPlan union = Nodes.unionAll(branches, Lists.concat(keys, split.partColumns()));
        return Nodes.extend(new LogicalAggregate(union, keys, split.merges()), split.counts());
    }

    private LogicalPlan branch(InlinedAggregate partial, LogicalPlan input) {
        Map<Column, Column> definitions = Lists.zip(partial.input().columns(), input.columns());
        InlinedAggregate own = partial.rewritten(value -> Expressions.substitute(value, definitions));
        return new InlinedAggregate(
                        input,
                        Lists.map(own.keys(), key -> new Assignment(columns.copy(key.column()), key.value())),
                        Lists.map(own.calls(), call -> call.withColumn(columns.copy(call.column()))),
                        own.filters())
                .plan();
    }
}
