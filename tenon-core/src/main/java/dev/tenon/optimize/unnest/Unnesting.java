package dev.tenon.optimize.unnest;

import static dev.tenon.expression.Expressions.conjuncts;

import dev.tenon.error.Cancellation;
import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.optimize.tree.Nodes;
import dev.tenon.optimize.tree.PlanProperties;
import dev.tenon.optimize.tree.Plans;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.logical.LogicalAggregate;
import dev.tenon.plan.logical.LogicalDependentJoin;
import dev.tenon.plan.logical.LogicalJoin;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalPlans;
import dev.tenon.plan.logical.LogicalProject;
import dev.tenon.plan.logical.LogicalValues;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Removes every dependent join, outermost first, by the first of these that applies:
 *
 * <ol>
 *   <li>A right side that names no column of the left is an ordinary input.
 *   <li>A right side of exactly one row is computed beside each left row; for an aggregate, by joining its groups.
 *   <li>{@link CorrelationPullUp} moves the correlated conditions into the join.
 *   <li>{@link DomainPushdown} handles anything else.
 * </ol>
 *
 * <pre>
 * DependentJoin SINGLE                   Project[n = coalesce(n', 0)]
 *   Scan r                                 Join LEFT [c = a]
 *   Aggregate[n = count(*)]        =>        Scan r
 *     Filter[c = a]                          Aggregate[c; n' = count(*)]
 *       Scan s                                 Scan s
 * </pre>
 *
 * Without the left join and the coalesce, a row of r with no group would be lost or get NULL: the "count bug".
 */
public final class Unnesting {
    private final ColumnFactory columns;
    private final Cancellation cancellation;

    public Unnesting(ColumnFactory columns, Cancellation cancellation) {
        this.columns = columns;
        this.cancellation = cancellation;
    }

    public LogicalPlan apply(LogicalPlan plan) {
        cancellation.check();
        return plan instanceof LogicalDependentJoin join
                ? apply(unnest(Nodes.independent(join)))
                : Plans.mapInputs(plan, this::apply);
    }

    /** Outer dependent joins are gone by now, so every free column of the right side comes from the left side. */
    private LogicalPlan unnest(LogicalJoin join) {
        Set<Column> outer = LogicalPlans.freeColumns(join.right());
        if (outer.isEmpty()) {
            return join;
        }
        CorrelationPullUp pullUp = new CorrelationPullUp(outer, columns);
        Optional<LogicalPlan> simple = addsOneRow(join)
                ? appendSingleRow(join.left(), join.right(), pullUp)
                        .map(rows -> Nodes.filter(rows, conjuncts(join.condition())))
                : pullUp.pull(join.right()).map(pulled -> pulled.joinedTo(join));
        return simple.orElseGet(() -> DomainPushdown.unnest(join, List.copyOf(outer), columns));
    }

    private static boolean addsOneRow(LogicalJoin join) {
        return isOneRow(join.right())
                && (join.kind() == JoinKind.INNER
                        || (join.kind().padsRight() && join.condition().equals(Literal.TRUE)));
    }

    private static boolean isOneRow(LogicalPlan plan) {
        if (plan instanceof LogicalDependentJoin join) {
            return (join.kind() == JoinKind.SINGLE || join.kind() == JoinKind.MARK) && isOneRow(join.left());
        }
        return plan instanceof LogicalProject project
                ? isOneRow(project.input())
                : PlanProperties.hasExactlyOneRow(plan);
    }

    private Optional<LogicalPlan> appendSingleRow(LogicalPlan left, LogicalPlan row, CorrelationPullUp pullUp) {
        // A volatile row that reads no outer column comes from a WITH item, and is the same for all left rows.
        if ((row instanceof LogicalAggregate || LogicalPlans.isVolatile(row))
                && LogicalPlans.freeColumns(row).isEmpty()) {
            return Optional.of(new LogicalJoin(JoinKind.INNER, left, row, Literal.TRUE));
        } else if (row instanceof LogicalProject project) {
            return appendSingleRow(left, project.input(), pullUp)
                    .map(rows -> Nodes.keeping(project, rows, left.columns()));
        } else if (row instanceof LogicalDependentJoin join) {
            return appendSingleRow(left, join.left(), pullUp).map(rows -> join.withInputs(List.of(rows, join.right())));
        } else if (row instanceof LogicalValues values) {
            return Optional.of(Nodes.extend(
                    left, Nodes.assign(values.columns(), values.rows().get(0))));
        }
        if (!(row instanceof LogicalAggregate aggregate)) {
            return Optional.empty();
        }

        return pullUp.groupInput(aggregate)
                .map(grouped -> Nodes.countingMissingGroups(
                        aggregate.aggregates(),
                        columns,
                        calls -> new LogicalJoin(
                                JoinKind.LEFT,
                                left,
                                new LogicalAggregate(grouped.plan(), grouped.keys(), calls),
                                Expressions.and(grouped.conditions()))));
    }
}
