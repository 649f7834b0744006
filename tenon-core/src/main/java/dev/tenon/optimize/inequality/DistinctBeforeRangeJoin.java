package dev.tenon.optimize.inequality;

import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.function.AggregateFunction;
import dev.tenon.optimize.tree.Conditions;
import dev.tenon.optimize.tree.Nodes;
import dev.tenon.plan.AggregateCall;
import dev.tenon.plan.JoinInequality;
import dev.tenon.plan.JoinKey;
import dev.tenon.plan.JoinSearch;
import dev.tenon.plan.Lists;
import dev.tenon.plan.physical.PhysicalAggregate;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalProject;
import dev.tenon.vector.Keys;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Removes duplicates from each side of a join on inequalities, and not from its pairs. {@code count(DISTINCT y.u)} is then a
 * plain count over the join, which {@link SweepAggregation} serves.
 *
 * <pre>
 * Aggregate[x.day, y.u]              Join[first &lt;= x.day]
 *   Join[y.t &lt;= x.day] x, y    =&gt;      Aggregate[x.day] x
 *                                      Aggregate[y.u; first = min(y.t)] y
 * </pre>
 *
 * Two groups have a matching pair exactly if their extremes match. That holds for one bound; with more, or on the outer side
 * of a left join, the grouping keys must determine the operands. They must also determine one side of each equality, or two
 * groups could match once for each of its values.
 */
final class DistinctBeforeRangeJoin {
    private final ColumnFactory columns;
    private final List<Expression> keys;
    private final ComputedColumns computed;
    private final Set<Column> groups = new LinkedHashSet<>();
    private final List<AggregateCall> extremes = new ArrayList<>();

    /** One side of the join, with those grouping keys that it can compute. */
    private DistinctBeforeRangeJoin(PhysicalPlan side, List<Expression> allKeys, ColumnFactory columns) {
        this.columns = columns;
        this.keys =
                Lists.filter(allKeys, key -> Conditions.readsOnly(key, side.columns()) && Conditions.isHarmless(key));
        this.computed = new ComputedColumns(columns);
    }

    static Optional<PhysicalPlan> of(PhysicalAggregate distinct, InequalityJoin join, ColumnFactory columns) {
        InequalityCondition condition = join.condition();
        if (!distinct.aggregates().isEmpty() || !condition.onLeft().isEmpty()) {
            return Optional.empty();
        }
        List<Expression> keys = join.throughProjections(distinct.keys()).orElse(List.of());
        DistinctBeforeRangeJoin outer = new DistinctBeforeRangeJoin(join.outer(), keys, columns);
        DistinctBeforeRangeJoin inner = new DistinctBeforeRangeJoin(join.inner(), keys, columns);
        List<Comparison> bounds = SweepAggregation.searchable(condition);
        boolean mayUseExtremes = bounds.size() == 1;
        boolean keysSplitBySide = !keys.isEmpty()
                && Lists.concat(outer.keys, inner.keys).containsAll(keys)
                && (!join.isLeftJoin() || inner.keys.stream().allMatch(Column.class::isInstance));
        boolean groupsFixEqualities = condition.keys().stream()
                .allMatch(key -> outer.determines(key.left()) || (!join.isLeftJoin() && inner.determines(key.right())));
        boolean groupsFixBounds = bounds.stream()
                .allMatch(bound -> (outer.determines(bound.left()) || (mayUseExtremes && !join.isLeftJoin()))
                        && (inner.determines(bound.right()) || mayUseExtremes));
        if (bounds.isEmpty() || bounds.size() > 2 || !keysSplitBySide || !groupsFixEqualities || !groupsFixBounds) {
            return Optional.empty();
        }
        List<Column> values = Lists.map(keys, key -> (outer.keys.contains(key) ? outer : inner).group(key));
        JoinSearch search = new JoinSearch(
                Lists.map(
                        condition.keys(),
                        key -> new JoinKey(
                                outer.group(key.left()), inner.group(key.right()), InequalityCondition.nullRule(key))),
                Lists.map(
                        bounds,
                        bound -> new JoinInequality(
                                outer.operand(bound.left(), !bound.operator().isUpperBound()),
                                bound.operator(),
                                inner.operand(bound.right(), bound.operator().isUpperBound()))),
                List.of());
        PhysicalPlan pairs = join.withSides(
                outer.aggregate(join.outer()), inner.aggregate(join.inner()), search, Lists.union(values, List.of()));
        return Optional.of(new PhysicalProject(pairs, Nodes.assign(distinct.keys(), values), distinct.rows()));
    }

    private boolean determines(Expression value) {
        return keys.contains(value)
                || Expressions.columnsOf(value).stream()
                        .allMatch(column -> keys.contains(column)
                                && (value instanceof Column || Keys.equalValuesAreIdentical(column.type())));
    }

    private Column group(Expression value) {
        groups.add(computed.of(value));
        return computed.of(value);
    }

    private Column operand(Expression value, boolean greatest) {
        if (determines(value)) {
            return group(value);
        }
        AggregateFunction function = greatest ? AggregateFunction.MAX : AggregateFunction.MIN;
        Column extreme = columns.create(function.sqlName(), value.type());
        extremes.add(new AggregateCall(extreme, function, List.of(computed.of(value)), false, Literal.TRUE));
        return extreme;
    }

    private PhysicalPlan aggregate(PhysicalPlan side) {
        return new PhysicalAggregate(
                computed.over(side, List.of()),
                List.copyOf(groups),
                List.copyOf(extremes),
                groups.isEmpty() ? 1 : side.rows());
    }
}
