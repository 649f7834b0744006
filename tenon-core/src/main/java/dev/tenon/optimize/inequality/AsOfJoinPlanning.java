package dev.tenon.optimize.inequality;

import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.optimize.estimate.Estimate;
import dev.tenon.optimize.estimate.JoinEstimates;
import dev.tenon.optimize.estimate.Subplan;
import dev.tenon.optimize.join.cost.CostModel;
import dev.tenon.optimize.tree.EquiCondition;
import dev.tenon.optimize.tree.OptimizerContext;
import dev.tenon.optimize.tree.Rule;
import dev.tenon.plan.Alias;
import dev.tenon.plan.JoinAlgorithm;
import dev.tenon.plan.JoinDecision;
import dev.tenon.plan.JoinKey;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.Lists;
import dev.tenon.plan.Placement;
import dev.tenon.plan.logical.LogicalAggregate;
import dev.tenon.plan.logical.LogicalAsOfJoin;
import dev.tenon.plan.logical.LogicalJoin;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalSharedScan;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalSharedScan;
import dev.tenon.plan.physical.PhysicalWith;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/**
 * Plans an ASOF join. Its build side is always the one that is searched, so its runtime filters cannot help when few probe
 * rows search a large table. The probe side is then materialized first, and its keys reduce the build side by an ordinary
 * join, which may use a runtime filter or an index. Removing whole keys changes no row's nearest match.
 *
 * <pre>
 * AsOfJoin[r.k = s.k, r.t &gt;= s.t]         With outer = R
 *   R                                =&gt;     AsOfJoin[r.k = s.k, r.t &gt;= s.t]
 *   S                                         SharedScan outer
 *                                             Join[s.k = k'] S, Aggregate[k'] SharedScan outer
 * </pre>
 *
 * @param planner plans a node so that it outputs at least those of the given columns that it has
 * @param definitions is told the estimate of a WITH item, by its id
 */
public record AsOfJoinPlanning(
        OptimizerContext context,
        BiFunction<LogicalPlan, Set<Column>, Subplan> planner,
        BiConsumer<Integer, Estimate> definitions) {
    private static final String NAME = "outer query";

    /** A smaller build side is sorted in less time than the further join takes to plan and start. */
    private static final int MIN_BUILD_ROWS = 10_000;

    /** The probe side must have this many times fewer rows than the build side, and match so small a part of it. */
    private static final int MIN_REDUCTION = 4;

    /** {@code read} has the columns that are {@code needed}, and those of the search. */
    public Subplan plan(LogicalAsOfJoin join, Set<Column> needed, Set<Column> read) {
        Subplan left = planner.apply(join.left(), read);
        Subplan right = planner.apply(join.right(), read);
        List<JoinKey> keys = Lists.filter(join.search().keys(), key -> key.nulls() == JoinKey.NullRule.NO_MATCH);
        if (!paysToReduce(left.estimate(), right.estimate(), keys)) {
            return join(join, left, right, needed, read);
        }
        context.fired(Rule.PREDICATE_TRANSFER);
        int id = context.columns().nextId();
        definitions.accept(id, left.estimate());
        PhysicalPlan outer = left.pruned(read);
        PhysicalPlan again =
                new PhysicalSharedScan(id, NAME, outer.columns(), outer.columns(), List.of(), outer.rows());
        Subplan body = join(
                join,
                new Subplan(again, left.estimate(), left.cost()),
                planner.apply(withKeysOf(id, join.right(), keys), read),
                needed,
                read);
        return new Subplan(
                new PhysicalWith(
                        id, NAME, outer, List.of(), body.plan(), body.plan().rows()),
                body.estimate(),
                body.cost());
    }

    private boolean paysToReduce(Estimate probe, Estimate build, List<JoinKey> keys) {
        if (keys.isEmpty()
                || !context.enabled(Rule.PREDICATE_TRANSFER)
                || build.rows() < Math.max(MIN_BUILD_ROWS, MIN_REDUCTION * probe.rows())) {
            return false;
        }
        List<EquiCondition> equalities = Lists.map(keys, key -> new EquiCondition(key.build(), key.probe(), false));
        return MIN_REDUCTION
                        * JoinEstimates.of(JoinKind.LEFT_SEMI, build, probe, equalities, List.of())
                                .rows()
                <= build.rows();
    }

    private LogicalPlan withKeysOf(int id, LogicalPlan build, List<JoinKey> keys) {
        ColumnFactory columns = context.columns();
        List<Column> copies = Lists.map(keys, key -> columns.copy(key.probe()));
        LogicalPlan outer =
                new LogicalSharedScan(id, new Alias(NAME, columns.nextId()), copies, Lists.map(keys, JoinKey::probe));
        List<Expression> equal = IntStream.range(0, keys.size())
                .mapToObj(key -> new EquiCondition(keys.get(key).build(), copies.get(key), false).condition())
                .toList();
        return new LogicalJoin(
                JoinKind.INNER, build, new LogicalAggregate(outer, copies, List.of()), Expressions.and(equal));
    }

    private static Subplan join(
            LogicalAsOfJoin join, Subplan left, Subplan right, Set<Column> needed, Set<Column> read) {
        Estimate estimate = JoinEstimates.of(JoinKind.SINGLE, left.estimate(), right.estimate(), List.of(), List.of());
        double buildRows = right.estimate().rows();
        double cost = left.cost()
                + right.cost()
                + (left.estimate().rows() + buildRows * CostModel.BUILD_ROW) * CostModel.cachePenalty(buildRows);
        PhysicalPlan plan = new PhysicalJoin(
                JoinAlgorithm.ASOF,
                join.kind(),
                left.pruned(read),
                right.pruned(read),
                join.search(),
                Literal.TRUE,
                null,
                Lists.filter(join.columns(), needed::contains),
                List.of(),
                new JoinDecision(JoinToAsOfJoin.REASON, cost, List.of(), false),
                Placement.NONE,
                estimate.rows());
        return new Subplan(plan, estimate, cost);
    }
}
