package dev.tenon.optimize.inequality;

import dev.tenon.expression.And;
import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.IsNull;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Not;
import dev.tenon.function.AggregateFunction;
import dev.tenon.optimize.estimate.Estimate;
import dev.tenon.optimize.estimate.EstimateAdjustments;
import dev.tenon.optimize.estimate.Estimates;
import dev.tenon.optimize.estimate.JoinEstimates;
import dev.tenon.optimize.estimate.ScanEstimates;
import dev.tenon.optimize.tree.Conditions;
import dev.tenon.optimize.tree.EquiCondition;
import dev.tenon.optimize.tree.OptimizerContext;
import dev.tenon.optimize.tree.OverflowFree;
import dev.tenon.optimize.tree.PlanProperties;
import dev.tenon.optimize.tree.Plans;
import dev.tenon.plan.AggregateCall;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.Lists;
import dev.tenon.plan.Mark;
import dev.tenon.plan.logical.LogicalAggregate;
import dev.tenon.plan.logical.LogicalFilter;
import dev.tenon.plan.logical.LogicalJoin;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalProject;
import dev.tenon.plan.logical.LogicalScan;
import dev.tenon.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Answers {@code ANY}, {@code ALL} and {@code EXISTS} on one inequality or {@code <>} from the extremes of the subquery.
 * {@code x > ANY} is {@code x > min}, {@code x <> ANY} is {@code x <> min OR x <> max}, and {@code ALL} is the negation of an
 * {@code ANY}.
 *
 * <pre>
 * Join MARK [r.k = s.k; r.x &gt; s.y]         Join MARK [r.k = s.k; r.x &gt; m OR (n AND NULL)]
 *   Scan r                           =&gt;      Scan r
 *   Scan s                                   Aggregate[s.k; m = min(y), n = bool_or(y IS NULL)] Scan s
 * </pre>
 *
 * A mark stays three-valued: false for an empty group, and unknown if no value passes but one is NULL. Semi and anti joins
 * ask only whether it is true. {@code min} and {@code max} order NaN and -0.0 as comparisons do. The operand is computed for
 * all rows of the subquery, so it must not be volatile or need a guard, and its integer arithmetic is widened.
 */
public record AnyToMinMax(OptimizerContext context) {
    /** With fewer rows for each key, testing them is cheaper than aggregating all, as for the lines of an order. */
    private static final int MIN_ROWS_PER_KEY = 16;

    /**
     * A comparison with each of some rows, as a test of their aggregates.
     *
     * @param hasRows false if the aggregates are of no rows
     */
    public record Extremes(List<AggregateCall> calls, Expression test, Expression hasRows) {
        /** Matches a comparison of a value that reads none of the {@code rows} with one that reads only those. */
        public static Optional<Extremes> of(
                Expression condition, List<Column> rows, boolean threeValued, ColumnFactory columns) {
            if (!(condition instanceof Comparison written) || !Expressions.isDeterministic(condition)) {
                return Optional.empty();
            }
            Comparison test =
                    OverflowFree.bound(Conditions.readsAny(written.left(), rows) ? written.mirrored() : written);
            boolean differs = test.operator() == Comparison.Operator.NOT_EQUAL;
            if (!(differs || test.operator().isInequality())
                    || Conditions.readsAny(test.left(), rows)
                    || !Conditions.readsOnly(test.right(), rows)
                    || Conditions.needsGuard(test.right())) {
                return Optional.empty();
            }
            List<AggregateCall> calls = Lists.map(
                    differs
                            ? List.of(AggregateFunction.MIN, AggregateFunction.MAX)
                            : List.of(test.operator().isUpperBound() ? AggregateFunction.MAX : AggregateFunction.MIN),
                    function -> call(function, test.right(), columns));
            Expression passes = Expressions.or(
                    Lists.map(calls, call -> new Comparison(test.operator(), test.left(), call.column())));
            if (!threeValued) {
                return Optional.of(new Extremes(calls, passes, Literal.TRUE));
            }
            AggregateCall anyNull = call(AggregateFunction.BOOL_OR, new IsNull(test.right()), columns);
            Expression unknown = new And(List.of(anyNull.column(), Literal.nullOf(Type.BOOLEAN)));
            return Optional.of(new Extremes(
                    Lists.concat(calls, List.of(anyNull)),
                    Expressions.or(List.of(passes, unknown)),
                    new Not(new IsNull(anyNull.column()))));
        }

        private static AggregateCall call(AggregateFunction function, Expression value, ColumnFactory columns) {
            return new AggregateCall(
                    columns.create(function.sqlName(), value.type()), function, List.of(value), false, Literal.TRUE);
        }
    }

    public LogicalPlan apply(LogicalPlan plan) {
        return Plans.rewrite(
                plan,
                node -> node instanceof LogicalJoin join && !join.kind().outputsRight()
                        ? rewrite(join).orElse(join)
                        : node);
    }

    private Optional<LogicalPlan> rewrite(LogicalJoin join) {
        Mark mark = join.mark();
        boolean threeValued = mark != null && !mark.test().equals(Literal.TRUE);
        List<Column> right = join.right().columns();
        List<EquiCondition> keys = new ArrayList<>();
        List<Expression> conditions = new ArrayList<>();
        List<Expression> tests =
                new ArrayList<>(threeValued ? join.expressions().subList(1, 2) : List.of());
        for (Expression conjunct : Expressions.conjuncts(join.condition())) {
            EquiCondition.of(conjunct, column -> !right.contains(column))
                    .ifPresentOrElse(
                            keys::add, () -> (Conditions.readsAny(conjunct, right) ? tests : conditions).add(conjunct));
        }
        Extremes extremes = tests.size() == 1
                ? Extremes.of(tests.get(0), right, threeValued, context.columns())
                        .orElse(null)
                : null;
        if (extremes == null
                || !Expressions.isDeterministic(join.condition())
                || Conditions.needsGuard(join.condition())
                || !pays(join, Lists.map(keys, EquiCondition::right))) {
            return Optional.empty();
        }
        ComputedColumns computed = new ComputedColumns(context.columns());
        List<EquiCondition> onGroups =
                Lists.map(keys, key -> new EquiCondition(key.left(), computed.of(key.right()), key.matchesNull()));
        List<Column> groups = Lists.union(Lists.map(keys, key -> computed.of(key.right())), List.of());
        conditions.addAll(0, Lists.map(onGroups, EquiCondition::condition));
        conditions.add(threeValued ? keys.isEmpty() ? extremes.hasRows() : Literal.TRUE : extremes.test());
        return Optional.of(new LogicalJoin(
                join.kind(),
                join.left(),
                new LogicalAggregate(computed.beside(join.right()), groups, extremes.calls()),
                Expressions.and(conditions),
                mark != null && threeValued ? new Mark(mark.column(), extremes.test()) : mark,
                join.fixedOrder()));
    }

    /** A single outer row is better served by an index. Rows of which nothing is known are taken to repeat their keys. */
    private boolean pays(LogicalJoin join, List<Expression> keys) {
        if (PlanProperties.matchesAtMostOnce(join) || PlanProperties.isUnique(join.left(), List.of())) {
            return false;
        }
        List<EquiCondition> sameKeys = Lists.map(keys, key -> new EquiCondition(key, key, false));
        return keys.isEmpty()
                || estimate(join.right())
                        .map(rows -> JoinEstimates.of(JoinKind.INNER, rows, rows, sameKeys, List.of())
                                        .rows()
                                >= MIN_ROWS_PER_KEY * rows.rows())
                        .orElse(true);
    }

    private Optional<Estimate> estimate(LogicalPlan plan) {
        if (plan instanceof LogicalProject project) {
            return estimate(project.input()).map(input -> Estimates.project(input, project.assignments()));
        } else if (plan instanceof LogicalFilter filter) {
            return estimate(filter.input())
                    .map(input -> Estimates.filter(input, Expressions.conjuncts(filter.condition())));
        }
        return plan instanceof LogicalScan scan
                ? Optional.of(ScanEstimates.of(
                        scan,
                        scan.source(),
                        Lists.zip(scan.columns(), scan.fields()),
                        List.of(),
                        context.environment(),
                        new EstimateAdjustments(context.settings())))
                : Optional.empty();
    }
}
