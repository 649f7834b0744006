package dev.tenon.optimize.unnest;

import static dev.tenon.expression.Expressions.conjuncts;

import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.optimize.inequality.AnyToMinMax;
import dev.tenon.optimize.inequality.InequalityCondition;
import dev.tenon.optimize.pattern.PatternConditions;
import dev.tenon.optimize.tree.Nodes;
import dev.tenon.optimize.tree.OptimizerContext;
import dev.tenon.optimize.tree.PlanProperties;
import dev.tenon.optimize.tree.Plans;
import dev.tenon.optimize.tree.Rule;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.Mark;
import dev.tenon.plan.logical.LogicalAggregate;
import dev.tenon.plan.logical.LogicalDependentJoin;
import dev.tenon.plan.logical.LogicalFilter;
import dev.tenon.plan.logical.LogicalJoin;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalPlans;
import dev.tenon.plan.logical.LogicalProject;
import dev.tenon.plan.logical.LogicalValues;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Removes every dependent join, outermost first, by the first of these that applies:
 *
 * <ol>
 *   <li>A right side that names no column of the left is an ordinary input.
 *   <li>{@link LateralUnnest} repeats each left row for the elements of its own list.
 *   <li>A right side of exactly one row is computed beside each left row; for an aggregate, by joining its groups.
 *   <li>{@link CorrelationPullUp} moves the correlated conditions into the join.
 *   <li>{@link SubqueryToAsOfJoin} finds the nearest row, perhaps after {@link SubqueryBeforeJoin} has moved the subquery.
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
    private final OptimizerContext context;

    public Unnesting(OptimizerContext context) {
        this.columns = context.columns();
        this.context = context;
    }

    public LogicalPlan apply(LogicalPlan plan) {
        context.cancellation().check();
        if (plan instanceof LogicalDependentJoin semi && semi.kind() == JoinKind.LEFT_SEMI && isOneRow(semi.right())) {
            // IN over one row is a comparison with it.
            LogicalFilter scalar = new LogicalFilter(
                    new LogicalDependentJoin(JoinKind.SINGLE, semi.left(), semi.right(), Literal.TRUE, null),
                    semi.condition());
            Optional<LogicalPlan> moved = forAsOf(() -> SubqueryBeforeJoin.intoJoins(scalar, columns));
            if (moved.isPresent()) {
                return Plans.mapInputs(moved.get(), this::apply);
            }
        } else if (plan instanceof LogicalFilter filter && filter.input() instanceof LogicalDependentJoin) {
            Optional<LogicalPlan> moved = forAsOf(() -> SubqueryBeforeJoin.intoJoins(filter, columns));
            return Plans.mapInputs(moved.orElse(filter), this::apply);
        }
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
        Optional<LogicalPlan> unnested = LateralUnnest.of(join, outer);
        if (unnested.isPresent()) {
            return unnested.get();
        }
        CorrelationPullUp pullUp = new CorrelationPullUp(outer, columns);
        Optional<LogicalPlan> quantified =
                context.apply(Rule.ANY_TO_MIN_MAX, Optional.empty(), none -> compareWithExtremes(join, pullUp, outer));
        if (quantified.isPresent()) {
            return quantified.get();
        }
        Optional<LogicalPlan> simple = addsOneRow(join)
                ? appendSingleRow(join.left(), join.right(), pullUp)
                        .map(rows -> Nodes.filter(rows, conjuncts(join.condition())))
                : pullUp.pull(join.right())
                        .map(pulled -> pulled.joinedTo(join))
                        // Joined to its domain, the subquery can build on the outer query's patterns.
                        .filter(joined -> !(joined instanceof LogicalJoin plain
                                && PatternConditions.mustProbeWithPatterns(plain)));
        return simple.or(() -> forAsOf(() -> SubqueryBeforeJoin.toOuterSide(join, columns)))
                .or(() -> join.kind().outputsRight() && !isOneRow(join.right())
                        ? asOfJoin(join.left(), join.right(), join.kind().padsRight(), join.condition())
                        : Optional.empty())
                .orElseGet(() -> DomainPushdown.unnest(CorrelateByText.apply(join, outer, columns), columns));
    }

    /**
     * Turns {@code ANY} over rows that depend on the outer row by an inequality into a comparison with their aggregates.
     * {@link AnyToMinMax} does the same for rows that can be grouped by keys, once those are joined.
     */
    private Optional<LogicalPlan> compareWithExtremes(LogicalJoin join, CorrelationPullUp pullUp, Set<Column> outer) {
        Mark mark = join.mark();
        if (mark == null || !join.condition().equals(Literal.TRUE) || LogicalPlans.isVolatile(join.right())) {
            return Optional.empty();
        }
        return AnyToMinMax.Extremes.of(mark.test(), join.right().columns(), true, columns)
                .filter(extremes -> pullUp.pull(join.right())
                        .flatMap(pulled -> InequalityCondition.of(pulled.conditions(), outer::contains))
                        .filter(condition -> !condition.bounds().isEmpty())
                        .isPresent())
                .map(extremes -> Nodes.extend(
                        new LogicalDependentJoin(
                                JoinKind.SINGLE,
                                join.left(),
                                new LogicalAggregate(join.right(), List.of(), extremes.calls()),
                                Literal.TRUE,
                                null),
                        List.of(new Assignment(
                                mark.column(), Expressions.and(List.of(extremes.hasRows(), extremes.test()))))));
    }

    /** For a single outer row, it is cheaper to keep the best match than to sort all. */
    private Optional<LogicalPlan> asOfJoin(LogicalPlan left, LogicalPlan subquery, boolean keepsAll, Expression on) {
        return forAsOf(() -> SubqueryToAsOfJoin.of(subquery, columns)
                .filter(nearest -> Expressions.isDeterministic(on) && !PlanProperties.isUnique(left, List.of()))
                .map(nearest -> nearest.joinedTo(left, keepsAll, on, columns)));
    }

    private Optional<LogicalPlan> forAsOf(Supplier<Optional<LogicalPlan>> rewrite) {
        return context.apply(Rule.SUBQUERY_TO_AS_OF_JOIN, Optional.empty(), none -> rewrite.get());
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
                                Expressions.and(grouped.conditions()))))
                .or(() -> asOfJoin(left, aggregate, true, Literal.TRUE));
    }
}
