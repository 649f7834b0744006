package dev.tenon.optimize.inequality;

import static java.util.Objects.requireNonNull;

import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Literal;
import dev.tenon.function.RankingFunction;
import dev.tenon.optimize.tree.OverflowFree;
import dev.tenon.plan.AggregateCall;
import dev.tenon.plan.JoinAlgorithm;
import dev.tenon.plan.JoinInequality;
import dev.tenon.plan.JoinKey;
import dev.tenon.plan.JoinSearch;
import dev.tenon.plan.Lists;
import dev.tenon.plan.SortKey;
import dev.tenon.plan.WindowCall;
import dev.tenon.plan.physical.PhysicalAggregate;
import dev.tenon.plan.physical.PhysicalFilter;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalPlans;
import dev.tenon.plan.physical.PhysicalSharedScan;
import dev.tenon.plan.physical.PhysicalWindow;
import dev.tenon.plan.physical.PhysicalWith;
import dev.tenon.type.Type;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Turns a join on an inequality into an ASOF join where only the nearest match of each outer row can matter: below a window
 * that keeps the first row of each partition, or below {@code max(y.t)}.
 *
 * <pre>
 * Window[row_number() PARTITION BY x.id ORDER BY y.t DESC; top 1]         the same window
 *   Join[y.k = x.k AND y.t &lt;= x.t] x, y                             =&gt;      AsOfJoin[y.k = x.k, y.t &lt;= x.t] x, y
 * </pre>
 *
 * The window or aggregation stays. All pairs of an outer row are in one partition, whose first row is also the first of its
 * own outer row; so {@code x.id} need not be unique. Further sort keys of {@code y} first reduce it to the best rows of each key
 * and {@code t}. {@code rank} keeps ties, so the nearest {@code t} is joined to {@code y} again.
 */
record JoinToAsOfJoin(InequalityJoin join, ColumnFactory columns) {
    static final String REASON = "only the nearest match is needed";
    private static final String NAME = "candidates";

    Optional<PhysicalPlan> below(PhysicalWindow window) {
        List<OrderKey> order = join.orderOfFirstMatch(window);
        return order.isEmpty()
                ? Optional.empty()
                : nearest(order, keepsTies(window)).map(input -> over(window, input));
    }

    static boolean keepsTies(PhysicalWindow window) {
        return !window.calls().stream()
                .allMatch(call ->
                        call instanceof WindowCall.Ranking ranking && ranking.function() == RankingFunction.ROW_NUMBER);
    }

    /** The window over an input with fewer rows. */
    static PhysicalPlan over(PhysicalWindow window, PhysicalPlan input) {
        return new PhysicalWindow(
                input, window.partition(), window.order(), window.calls(), window.top(), input.rows());
    }

    /** The aggregates that do not read the inner side must ignore how often an outer row occurs. */
    Optional<PhysicalPlan> below(PhysicalAggregate aggregate) {
        List<AggregateCall> ofInner =
                Lists.filter(aggregate.aggregates(), call -> join.dependsOnInner(call.expressions()));
        if (ofInner.size() != 1
                || join.dependsOnInner(aggregate.keys())
                || !PhysicalPlans.isDeterministic(aggregate)
                || !aggregate.aggregates().stream()
                        .allMatch(call -> call.function().ignoresDuplicates())) {
            return Optional.empty();
        }
        return OrderKey.of(ofInner.get(0))
                .flatMap(key -> nearest(List.of(join.resolve(key)), false))
                .map(aggregate::withInput);
    }

    private Optional<PhysicalPlan> nearest(List<OrderKey> order, boolean keepsTies) {
        List<OrderKey> ties = order.subList(1, order.size());
        return join.condition()
                .nearest(order.get(0).value(), order.get(0).descending())
                .filter(nearest -> ties.stream()
                        .allMatch(key -> key.isComputableFrom(join.inner().columns())))
                .map(nearest -> join.replacedBy(asOfJoin(nearest, ties, keepsTies), Set.of()));
    }

    private PhysicalPlan asOfJoin(InequalityCondition.Nearest nearest, List<OrderKey> ties, boolean keepsTies) {
        ComputedColumns left = new ComputedColumns(columns);
        ComputedColumns right = new ComputedColumns(columns);
        JoinSearch search = join.condition().search(OverflowFree.bounds(List.of(nearest.bound())), left, right);
        List<SortKey> order = Lists.map(ties, key -> key.in(right));
        PhysicalPlan probe = left.beside(join.outer());
        PhysicalPlan build = right.beside(join.inner());
        List<Column> peers = Lists.union(
                Lists.map(search.keys(), JoinKey::build), Lists.map(search.inequalities(), JoinInequality::build));
        PhysicalPlan best = order.isEmpty() ? build : bestOfPeers(build, peers, order, keepsTies);
        List<Column> outputs = Lists.concat(join.outputsOf(join.outer()), join.outputsOf(join.inner()));
        if (!keepsTies) {
            return join.newJoin(JoinAlgorithm.ASOF, probe, best, search, nearest.checks(), outputs, REASON);
        }
        int id = columns.nextId();
        List<Column> found = Lists.map(peers, columns::copy);
        Map<Column, Column> copies = Lists.zip(peers, found);
        JoinSearch ofCopies = new JoinSearch(
                Lists.map(
                        search.keys(),
                        key -> new JoinKey(key.probe(), requireNonNull(copies.get(key.build())), key.nulls())),
                Lists.map(
                        search.inequalities(),
                        bound -> new JoinInequality(
                                bound.probe(), bound.operator(), requireNonNull(copies.get(bound.build())))),
                List.of());
        PhysicalPlan located = join.newJoin(
                JoinAlgorithm.ASOF,
                probe,
                new PhysicalSharedScan(id, NAME, found, peers, List.of(), best.rows()),
                ofCopies,
                List.of(),
                Lists.concat(probe.columns(), found),
                REASON);
        // An outer row without a match has a NULL bound, and must stay without one.
        Column bound = search.inequalities().get(0).build();
        List<JoinKey> samePeers = Lists.map(
                peers,
                peer -> new JoinKey(
                        requireNonNull(copies.get(peer)),
                        peer,
                        peer.equals(bound) ? JoinKey.NullRule.NO_MATCH : JoinKey.NullRule.MATCHES_NULL));
        PhysicalPlan tied = join.newJoin(
                JoinAlgorithm.HASH,
                located,
                new PhysicalSharedScan(id, NAME, build.columns(), build.columns(), List.of(), best.rows()),
                new JoinSearch(samePeers, List.of(), List.of()),
                nearest.checks(),
                outputs,
                "finds the rows that tie with the nearest");
        return new PhysicalWith(id, NAME, best, List.of(), tied, tied.rows());
    }

    private PhysicalPlan bestOfPeers(PhysicalPlan rows, List<Column> peers, List<SortKey> order, boolean keepsTies) {
        RankingFunction function = keepsTies ? RankingFunction.RANK : RankingFunction.ROW_NUMBER;
        Column rank = columns.create(keepsTies ? "rank" : "row_number", Type.BIGINT);
        return new PhysicalFilter(
                new PhysicalWindow(
                        rows, peers, order, List.of(new WindowCall.Ranking(rank, function, List.of())), 1, rows.rows()),
                new Comparison(Comparison.Operator.EQUAL, rank, new Literal(Type.BIGINT, 1L)),
                rows.rows());
    }
}
