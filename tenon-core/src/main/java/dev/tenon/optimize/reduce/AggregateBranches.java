package dev.tenon.optimize.reduce;

import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.function.AggregateFunction;
import dev.tenon.optimize.tree.NodeMapper;
import dev.tenon.optimize.tree.Nodes;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.Lists;
import dev.tenon.plan.PartialAggregates;
import dev.tenon.plan.logical.LogicalAggregate;
import dev.tenon.plan.logical.LogicalExpand;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalPlans;
import dev.tenon.plan.logical.LogicalRecursiveUnion;
import dev.tenon.plan.logical.LogicalWith;
import dev.tenon.type.ExactRange;
import java.util.HashMap;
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
    /** Whether the plan gives the same rows if it is run again, and defines no WITH item, whose id a copy would repeat. */
    static boolean canCopy(LogicalPlan plan) {
        return !LogicalPlans.isVolatile(plan)
                && LogicalPlans.nodes(plan).stream()
                        .noneMatch(node -> node instanceof LogicalWith || node instanceof LogicalRecursiveUnion);
    }

    /** The sum of one branch must fit its type wherever the total does. */
    static boolean canSplit(InlinedAggregate aggregate) {
        return aggregate.calls().stream()
                .filter(call -> call.function() == AggregateFunction.SUM || call.function() == AggregateFunction.AVG)
                .map(call -> call.arguments().get(0).type())
                .noneMatch(type -> ExactRange.isExact(type) && ExactRange.digits(type) > Factoring.MAX_TERM_DIGITS);
    }

    /** For an aggregation whose input is a UNION ALL or an Expand. */
    LogicalPlan apply(InlinedAggregate aggregate) {
        PartialAggregates split = new PartialAggregates(aggregate.calls(), columns);
        InlinedAggregate partial =
                new InlinedAggregate(aggregate.input(), aggregate.keys(), split.parts(), aggregate.filters());
        List<LogicalPlan> branches = aggregate.input() instanceof LogicalExpand expand
                ? Lists.map(expand.projections(), projection -> ofCopy(partial, expand.input(), projection))
                : Lists.map(aggregate.input().inputs(), branch -> branch(partial, branch, branch.columns()));
        List<Column> keys = Lists.map(aggregate.keys(), Assignment::column);
        LogicalPlan union = Nodes.unionAll(branches, Lists.concat(keys, split.partColumns()));
        return Nodes.extend(new LogicalAggregate(union, keys, split.merges()), split.counts());
    }

    private LogicalPlan ofCopy(InlinedAggregate partial, LogicalPlan input, List<Expression> projection) {
        Map<Column, Column> copies = new HashMap<>();
        LogicalPlans.nodes(input)
                .forEach(node -> node.definedColumns().forEach(column -> copies.put(column, columns.copy(column))));
        return branch(
                partial,
                NodeMapper.renameInTree(input, copies),
                Lists.map(projection, value -> Expressions.substitute(value, copies)));
    }

    /** {@code values} are those of the union's columns in this branch. */
    private LogicalPlan branch(InlinedAggregate partial, LogicalPlan input, List<? extends Expression> values) {
        Map<Column, Expression> definitions =
                Nodes.definitions(Nodes.assign(partial.input().columns(), values));
        InlinedAggregate own = partial.rewritten(value -> Expressions.substitute(value, definitions));
        return new InlinedAggregate(
                        input,
                        Lists.map(own.keys(), key -> new Assignment(columns.copy(key.column()), key.value())),
                        Lists.map(own.calls(), call -> call.withColumn(columns.copy(call.column()))),
                        own.filters())
                .plan();
    }
}
