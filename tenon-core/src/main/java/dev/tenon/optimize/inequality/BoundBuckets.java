package dev.tenon.optimize.inequality;

import dev.tenon.expression.Case;
import dev.tenon.expression.Cast;
import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.IsNull;
import dev.tenon.expression.Literal;
import dev.tenon.expression.TypedExpressions;
import dev.tenon.function.AggregateFunction;
import dev.tenon.optimize.tree.Conditions;
import dev.tenon.optimize.tree.Nodes;
import dev.tenon.plan.AggregateCall;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.JoinAlgorithm;
import dev.tenon.plan.JoinDecision;
import dev.tenon.plan.JoinInequality;
import dev.tenon.plan.JoinKey;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.JoinSearch;
import dev.tenon.plan.Lists;
import dev.tenon.plan.Placement;
import dev.tenon.plan.physical.PhysicalAggregate;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalPlans;
import dev.tenon.plan.physical.PhysicalProject;
import dev.tenon.plan.physical.PhysicalSharedScan;
import dev.tenon.plan.physical.PhysicalWith;
import dev.tenon.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Spares a {@link SweepAggregation} the sort of a large inner side, when the outer side is small. The outer rows' bounds cut the
 * inner values into buckets, whose rows match the same outer rows. An ASOF join finds each inner row's bucket as it streams
 * by, and the buckets' aggregates take the place of the rows.
 *
 * <pre>
 * Join[y.t &lt; x.t; merges sum(s)]         With outer = X
 *   X                               =&gt;     Join[b &lt;= x.t; merges sum(s)]
 *   Y                                        SharedScan outer
 *                                            Aggregate[b; sum(s)]
 *                                              AsOfJoin[y.t &lt; b] Y, SharedScan[b = x.t] outer
 * </pre>
 *
 * {@code b} is the least {@code x.t} above {@code y.t}, so {@code y.t < x.t} holds exactly if {@code b <= x.t} does. A row
 * without a bucket matches nothing. A band has a bucket for each bound, which together make twice as many at most.
 */
final class BoundBuckets {
    private static final String NAME = "outer query";

    /** Fewer inner rows are sorted in less time than the further operators take to start. */
    private static final int MIN_INNER_ROWS = 50_000;

    /** The inner side must be this many times larger, so that its buckets are far fewer than its rows, and fit in the cache. */
    private static final int MIN_ROWS_PER_BUCKET = 16;

    /** Grouping a row costs about as much as finding its bucket, so it pays only where few groups are left. */
    private static final int MIN_ROWS_PER_GROUP = 8;

    private BoundBuckets() {}

    static boolean pay(PhysicalJoin merging) {
        List<JoinInequality> bounds = merging.search().inequalities();
        return bounds.size() <= 2
                && bounds.stream()
                        .allMatch(bound -> bound.build().equals(bounds.get(0).build()))
                && merging.build().rows()
                        >= Math.max(
                                MIN_INNER_ROWS,
                                MIN_ROWS_PER_BUCKET * merging.probe().rows());
    }

    /** The same rows as the join gives. */
    static PhysicalPlan apply(PhysicalJoin merging, InequalityJoin original, ColumnFactory columns) {
        int id = columns.nextId();
        PhysicalPlan outer = merging.probe();
        JoinSearch search = merging.search();
        List<Column> states = Lists.map(search.merges(), AggregateCall::column);
        Map<Column, Column> ofRows = Lists.zip(states, Lists.map(states, columns::copy));
        PhysicalProject inner = ungrouped((PhysicalProject) merging.build(), search.merges());
        PhysicalPlan rows = new PhysicalProject(
                inner.input(),
                Nodes.assign(
                        Lists.map(inner.columns(), column -> ofRows.getOrDefault(column, column)), inner.expressions()),
                inner.rows());
        List<JoinInequality> onBuckets = new ArrayList<>();
        for (JoinInequality bound : search.inequalities()) {
            Column bucket = columns.copy(bound.probe());
            rows = withBucket(rows, id, outer, search.keys(), bound, bucket, columns);
            onBuckets.add(new JoinInequality(
                    bound.probe(),
                    bound.wantsGreaterBuild()
                            ? Comparison.Operator.LESS_OR_EQUAL
                            : Comparison.Operator.GREATER_OR_EQUAL,
                    bucket));
        }
        PhysicalPlan buckets = new PhysicalAggregate(
                rows,
                Lists.union(Lists.map(search.keys(), JoinKey::build), Lists.map(onBuckets, JoinInequality::build)),
                Lists.map(
                        search.merges(),
                        merge -> merge.over(Expressions.substitute(merge.column(), ofRows), Literal.TRUE)),
                outer.rows() * onBuckets.size());
        PhysicalPlan join = original.newJoin(
                merging.algorithm(),
                new PhysicalSharedScan(id, NAME, outer.columns(), outer.columns(), List.of(), outer.rows()),
                buckets,
                new JoinSearch(search.keys(), List.copyOf(onBuckets), List.of(), null, search.merges()),
                Expressions.conjuncts(merging.residual()),
                merging.columns(),
                merging.decision().reason());
        return new PhysicalWith(id, NAME, outer, List.of(), join, join.rows());
    }

    /** Skips an aggregation whose results are only merged again, such as an eager one, unless it leaves few rows to search for. */
    private static PhysicalProject ungrouped(PhysicalProject inner, List<AggregateCall> merges) {
        if (!(inner.input() instanceof PhysicalAggregate groups)
                || !PhysicalPlans.isDeterministic(groups)
                || MIN_ROWS_PER_GROUP * groups.rows() <= groups.input().rows()) {
            return inner;
        }
        Map<Column, AggregateCall> mergeOf = Lists.zip(Lists.map(merges, AggregateCall::column), merges);
        List<Assignment> ofRows = new ArrayList<>();
        for (Assignment assignment : inner.assignments()) {
            AggregateCall merge = mergeOf.get(assignment.column());
            Optional<Expression> value = merge == null
                    ? Optional.of(assignment.value()).filter(key -> Conditions.readsOnly(key, groups.keys()))
                    : stateOfRow(assignment.value(), merge.function(), groups);
            if (value.isEmpty()) {
                return inner;
            }
            ofRows.add(new Assignment(assignment.column(), value.get()));
        }
        return new PhysicalProject(
                groups.input(), List.copyOf(ofRows), groups.input().rows());
    }

    /** What one row adds to a state, if that is an aggregate of its group which {@code merge} continues. */
    private static Optional<Expression> stateOfRow(
            Expression state, AggregateFunction merge, PhysicalAggregate groups) {
        boolean adds = !merge.ignoresDuplicates();
        Expression result = adds
                        && state instanceof Cast cast
                        && cast.input().type().equals(Type.BIGINT)
                        && cast.type().isInteger()
                ? cast.input()
                : state;
        for (AggregateCall call :
                Lists.filter(groups.aggregates(), each -> each.column().equals(result))) {
            Expression value = call.filteredArguments().get(0);
            if (adds && call.isCount()) {
                Literal one = new Literal(Type.BIGINT, 1L);
                value = value.equals(Literal.TRUE)
                        ? one
                        : new Case(List.of(new Case.When(new IsNull(value), new Literal(Type.BIGINT, 0L))), one);
            } else if (call.function() != merge && !(adds && call.function() == AggregateFunction.SUM)) {
                break;
            }
            return Optional.of(TypedExpressions.cast(value, state.type(), false));
        }
        return Optional.empty();
    }

    private static PhysicalPlan withBucket(
            PhysicalPlan rows,
            int id,
            PhysicalPlan outer,
            List<JoinKey> keys,
            JoinInequality bound,
            Column bucket,
            ColumnFactory columns) {
        List<JoinKey> mirrored =
                Lists.map(keys, key -> new JoinKey(key.build(), columns.copy(key.probe()), key.nulls()));
        PhysicalPlan limits = new PhysicalSharedScan(
                id,
                NAME,
                Lists.concat(Lists.map(mirrored, JoinKey::build), List.of(bucket)),
                Lists.concat(Lists.map(keys, JoinKey::probe), List.of(bound.probe())),
                List.of(),
                outer.rows());
        return new PhysicalJoin(
                JoinAlgorithm.ASOF,
                JoinKind.INNER,
                rows,
                limits,
                new JoinSearch(
                        mirrored,
                        List.of(new JoinInequality(
                                bound.build(), bound.operator().mirrored(), bucket)),
                        List.of()),
                Literal.TRUE,
                null,
                Lists.concat(rows.columns(), List.of(bucket)),
                List.of(),
                new JoinDecision("groups the rows between neighboring bounds", rows.rows(), List.of(), false),
                Placement.NONE,
                rows.rows());
    }
}
