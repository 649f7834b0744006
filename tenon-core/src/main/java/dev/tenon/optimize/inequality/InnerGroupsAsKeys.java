package dev.tenon.optimize.inequality;

import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.plan.JoinAlgorithm;
import dev.tenon.plan.JoinDecision;
import dev.tenon.plan.JoinKey;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.JoinSearch;
import dev.tenon.plan.Lists;
import dev.tenon.plan.Placement;
import dev.tenon.plan.physical.PhysicalAggregate;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalPlans;
import dev.tenon.plan.physical.PhysicalScan;
import dev.tenon.plan.physical.PhysicalSharedScan;
import dev.tenon.plan.physical.PhysicalWith;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Prepares a {@link SweepAggregation} that groups by columns of both sides. Each outer row is repeated for each group of the
 * inner side, which then is one more key of the join, and so the same in all pairs of a row.
 *
 * <pre>
 * Aggregate[x.day, y.g; sum(y.v)]         Aggregate[x.day, y.g; sum(y.v)]
 *   Join[y.t &lt;= x.day] x, y        =&gt;       Join[y.g IS NOT DISTINCT FROM g' AND y.t &lt;= x.day]
 *                                             Join x, Aggregate[g'] y
 *                                             y
 * </pre>
 *
 * An inner row matches one copy of each outer row, so the pairs are the same. A left join would pad each copy, and is left
 * alone.
 */
final class InnerGroupsAsKeys {
    private static final String NAME = "candidates";

    /** A band may be far narrower than its estimate, and more copies of each row would then cost far more than its pairs. */
    private static final int MAX_GROUPS_FOR_BAND = 32;

    private InnerGroupsAsKeys() {}

    static Optional<PhysicalAggregate> of(PhysicalAggregate aggregate, InequalityJoin join, ColumnFactory columns) {
        List<Column> groups = Lists.filter(
                Expressions.columnsOf(Lists.map(aggregate.keys(), join::resolve)), join.innerColumns()::contains);
        List<Comparison> bounds = SweepAggregation.searchable(join.condition());
        if (groups.isEmpty()
                || bounds.isEmpty()
                || join.isLeftJoin()
                || !join.condition().onLeft().isEmpty()) {
            return Optional.empty();
        }
        ComputedColumns left = new ComputedColumns(columns);
        ComputedColumns right = new ComputedColumns(columns);
        JoinSearch search = join.condition().search(bounds, left, right);
        PhysicalPlan outer = left.beside(join.outer());
        PhysicalPlan inner = right.beside(join.inner());

        int id = columns.nextId();
        List<Column> sources = Lists.union(groups, Lists.map(search.keys(), JoinKey::build));
        List<Column> copies = Lists.map(sources, columns::copy);
        double count =
                groups.stream().mapToDouble(group -> values(group, inner)).reduce(1, (a, b) -> a * b);
        if (bounds.size() > 1 && count > MAX_GROUPS_FOR_BAND) {
            return Optional.empty();
        }
        PhysicalPlan repeated = new PhysicalJoin(
                search.keys().isEmpty() ? JoinAlgorithm.BLOCK_NESTED_LOOP : JoinAlgorithm.HASH,
                JoinKind.INNER,
                outer,
                new PhysicalAggregate(
                        new PhysicalSharedScan(id, NAME, copies, sources, List.of(), inner.rows()),
                        copies,
                        List.of(),
                        count),
                new JoinSearch(
                        Lists.map(
                                search.keys(),
                                key -> new JoinKey(key.probe(), copies.get(sources.indexOf(key.build())), key.nulls())),
                        List.of(),
                        List.of()),
                Literal.TRUE,
                null,
                Lists.concat(outer.columns(), copies.subList(0, groups.size())),
                List.of(),
                new JoinDecision(
                        "repeats each row for each group of its matches", outer.rows() * count, List.of(), false),
                Placement.NONE,
                outer.rows() * count);
        List<JoinKey> sameGroup = Lists.map(
                groups, group -> new JoinKey(copies.get(groups.indexOf(group)), group, JoinKey.NullRule.MATCHES_NULL));
        PhysicalPlan pairs = join.withSides(
                repeated,
                new PhysicalSharedScan(id, NAME, inner.columns(), inner.columns(), List.of(), inner.rows()),
                new JoinSearch(Lists.concat(search.keys(), sameGroup), search.inequalities(), List.of()),
                Lists.concat(join.outputsOf(join.outer()), join.outputsOf(join.inner())));
        return Optional.of(aggregate.withInput(
                join.replacedBy(new PhysicalWith(id, NAME, inner, List.of(), pairs, pairs.rows()), Set.of())));
    }

    /** The estimated number of distinct values of a column. One that no scan gives is taken to be unique. */
    private static double values(Column column, PhysicalPlan plan) {
        for (PhysicalScan scan : PhysicalPlans.nodes(plan, PhysicalScan.class)) {
            Integer field = scan.fields().get(column);
            if (field != null) {
                return Math.max(
                        1,
                        Math.min(
                                plan.rows(),
                                scan.source().sample().statistics(field).distinct()));
            }
        }
        return plan.rows();
    }
}
