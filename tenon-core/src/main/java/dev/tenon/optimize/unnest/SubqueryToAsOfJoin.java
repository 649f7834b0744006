package dev.tenon.optimize.unnest;

import dev.tenon.expression.Case;
import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.IsNull;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Not;
import dev.tenon.optimize.inequality.ComputedColumns;
import dev.tenon.optimize.inequality.InequalityCondition;
import dev.tenon.optimize.inequality.OrderKey;
import dev.tenon.optimize.tree.NodeMapper;
import dev.tenon.optimize.tree.Nodes;
import dev.tenon.optimize.tree.OverflowFree;
import dev.tenon.optimize.tree.PlanProperties;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.JoinInequality;
import dev.tenon.plan.JoinKey;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.JoinSearch;
import dev.tenon.plan.Lists;
import dev.tenon.plan.SortKey;
import dev.tenon.plan.logical.LogicalAggregate;
import dev.tenon.plan.logical.LogicalAsOfJoin;
import dev.tenon.plan.logical.LogicalFilter;
import dev.tenon.plan.logical.LogicalLimit;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalPlans;
import dev.tenon.plan.logical.LogicalProject;
import dev.tenon.plan.logical.LogicalSort;
import dev.tenon.plan.logical.LogicalWindow;
import dev.tenon.type.Type;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Turns a subquery for the latest earlier row, or the earliest later one, into an ASOF join. The subquery is {@code ORDER BY
 * t DESC LIMIT 1} or {@code max(t)}, correlated by equalities and a bound on {@code t}.
 *
 * <pre>
 * DependentJoin SINGLE                       Project[v = s.v]
 *   Scan r                                     AsOfJoin LEFT [r.k = s.k, r.t &gt;= s.t]
 *   Limit[1] Sort[s.t DESC]           =&gt;         Scan r
 *     Filter[s.k = r.k AND s.t &lt;= r.t]           Scan s
 *       Scan s
 * </pre>
 *
 * Both give each outer row one match or none, so duplicates stay, and neither matches a NULL. Further sort keys first reduce
 * the inner rows to the best of each key and {@code t}; without them any tied row is right. A second bound, from the far side,
 * is tested on the row that is found. The select list is computed only for that row, so it cannot begin to fail.
 */
final class SubqueryToAsOfJoin {
    private final LogicalPlan inner;
    private final InequalityCondition condition;
    private final InequalityCondition.Nearest nearest;
    private final List<OrderKey> ties;

    /** The subquery's columns, as expressions over the inner row and the outer row. */
    private final List<Assignment> outputs;

    private SubqueryToAsOfJoin(
            LogicalPlan inner,
            InequalityCondition condition,
            InequalityCondition.Nearest nearest,
            List<OrderKey> ties,
            List<Assignment> outputs) {
        this.inner = inner;
        this.condition = condition;
        this.nearest = nearest;
        this.ties = ties;
        this.outputs = outputs;
    }

    /** Matches a subquery that is a limit, below any projections, or an aggregation. */
    static Optional<SubqueryToAsOfJoin> of(LogicalPlan subquery, ColumnFactory columns) {
        LogicalPlan top = belowProjections(subquery);
        boolean isLimit = top instanceof LogicalLimit limit && limit.offset() == 0 && limit.count() == 1;
        if (!(isLimit || subquery instanceof LogicalAggregate) || LogicalPlans.isVolatile(subquery)) {
            return Optional.empty();
        }
        // The result defines the subquery's columns anew, so the rows below it get other ids.
        LogicalPlan plan = NodeMapper.renameInTree(
                subquery, Lists.zip(subquery.columns(), Lists.map(subquery.columns(), columns::copy)));
        List<? extends Expression> values = plan.columns();
        List<OrderKey> order = List.of();
        if (plan instanceof LogicalAggregate aggregate) {
            if (!aggregate.keys().isEmpty() || aggregate.aggregates().size() != 1) {
                return Optional.empty();
            }
            order = OrderKey.of(aggregate.aggregates().get(0)).stream().toList();
            values = Lists.map(order, OrderKey::value);
            plan = aggregate.input();
        }
        for (boolean passedLimit = !isLimit; ; plan = plan.inputs().get(0)) {
            if (plan instanceof LogicalProject project) {
                Map<Column, Expression> definitions = Nodes.definitions(project.assignments());
                values = Lists.map(values, value -> Expressions.substitute(value, definitions));
                order = Lists.map(order, key -> key.substituted(definitions));
            } else if (plan instanceof LogicalSort sort && order.isEmpty() && isLimit) {
                order = Lists.map(sort.keys(), OrderKey::of);
            } else if (passedLimit) {
                return order.isEmpty()
                        ? Optional.empty()
                        : of(plan, order, Nodes.assign(subquery.columns(), values), subquery, columns);
            } else {
                passedLimit = true;
            }
        }
    }

    private static Optional<SubqueryToAsOfJoin> of(
            LogicalPlan rows,
            List<OrderKey> order,
            List<Assignment> outputs,
            LogicalPlan subquery,
            ColumnFactory columns) {
        Set<Column> outer = LogicalPlans.freeColumns(subquery);
        CorrelationPullUp.Pulled pulled =
                new CorrelationPullUp(outer, columns).pull(rows).orElse(null);
        if (pulled == null) {
            return Optional.empty();
        }
        LogicalPlan inner = pulled.plan();
        return InequalityCondition.of(pulled.conditions(), outer::contains).flatMap(condition -> {
            List<OrderKey> keys =
                    condition.combineFields(order, field -> PlanProperties.isNeverNull(field, List.of(inner)));
            List<OrderKey> ties = keys.subList(1, keys.size());
            return condition
                    .nearest(keys.get(0).value(), keys.get(0).descending())
                    .filter(nearest -> ties.stream().allMatch(key -> key.isComputableFrom(inner.columns())))
                    .map(nearest -> new SubqueryToAsOfJoin(inner, condition, nearest, ties, outputs));
        });
    }

    /** Whether a scalar subquery can become an ASOF join. An aggregation may be below projections. */
    static boolean handles(LogicalPlan subquery, ColumnFactory columns) {
        LogicalPlan top = belowProjections(subquery);
        return of(top instanceof LogicalAggregate ? top : subquery, columns).isPresent();
    }

    /**
     * Joins the subquery to the outer rows. With {@code keepsAll}, a row gets NULLs if it has no match, or one that fails
     * {@code on}; otherwise it is dropped.
     */
    LogicalPlan joinedTo(LogicalPlan outer, boolean keepsAll, Expression on, ColumnFactory columns) {
        ComputedColumns left = new ComputedColumns(columns);
        ComputedColumns right = new ComputedColumns(columns);
        JoinSearch search = condition.search(OverflowFree.bounds(List.of(nearest.bound())), left, right);
        List<SortKey> order = Lists.map(ties, key -> key.in(right));
        LogicalPlan join = new LogicalAsOfJoin(
                keepsAll ? JoinKind.LEFT : JoinKind.INNER,
                left.beside(outer),
                withoutTies(right.beside(inner), search, order, columns),
                search);
        List<Expression> checks = Lists.concat(
                nearest.checks(), Expressions.conjuncts(Expressions.substitute(on, Nodes.definitions(outputs))));
        if (!keepsAll) {
            return Nodes.extend(Nodes.filter(join, checks), outputs);
        }
        Expression found = new Not(new IsNull(search.inequalities().get(0).build()));
        Expression matched = Expressions.and(Lists.concat(List.of(found), checks));
        return Nodes.extend(
                join,
                Lists.map(
                        outputs,
                        output -> checks.isEmpty() && inner.columns().contains(output.value())
                                ? output
                                : new Assignment(output.column(), Case.orNull(matched, output.value()))));
    }

    private static LogicalPlan withoutTies(
            LogicalPlan rows, JoinSearch search, List<SortKey> order, ColumnFactory columns) {
        List<Column> peers = Lists.union(
                Lists.map(search.keys(), JoinKey::build), Lists.map(search.inequalities(), JoinInequality::build));
        if (order.isEmpty() || PlanProperties.isUnique(rows, peers)) {
            return rows;
        }
        Column number = columns.create("row_number", Type.BIGINT);
        return new LogicalFilter(
                LogicalWindow.numbering(rows, peers, order, number),
                new Comparison(Comparison.Operator.EQUAL, number, new Literal(Type.BIGINT, 1L)));
    }

    private static LogicalPlan belowProjections(LogicalPlan plan) {
        return plan instanceof LogicalProject project ? belowProjections(project.input()) : plan;
    }
}
