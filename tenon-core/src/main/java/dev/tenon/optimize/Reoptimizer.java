package dev.tenon.optimize;

import static java.util.Objects.requireNonNull;

import dev.tenon.backend.Replanner;
import dev.tenon.catalog.source.GivenRows;
import dev.tenon.optimize.estimate.Estimate;
import dev.tenon.optimize.estimate.EstimateAdjustments;
import dev.tenon.optimize.estimate.ScanEstimates;
import dev.tenon.optimize.replan.LogicalJoins;
import dev.tenon.optimize.replan.RemainingPlan;
import dev.tenon.optimize.tree.Conditions;
import dev.tenon.optimize.tree.OptimizerContext;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.physical.PhysicalAggregate;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.plan.physical.PhysicalLimit;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalPlans;
import dev.tenon.plan.physical.PhysicalRecursiveUnion;
import dev.tenon.plan.physical.PhysicalScan;
import dev.tenon.plan.physical.PhysicalSharedScan;
import dev.tenon.plan.physical.PhysicalSort;
import dev.tenon.plan.physical.PhysicalWith;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Plans the {@link RemainingPlan} of a running query, with its finished inputs as counted and freshly sampled leaves.
 *
 * <pre>
 * Join                           With a' = Scan a, finished
 *   Join                           Join
 *     Scan s              =&gt;         Join
 *     Scan b                           SharedScan a'
 *   Scan a, finished                   Scan b
 *                                    Scan s
 * </pre>
 *
 * A finished input never runs again, so its volatile calls are drawn once. It may lack rows that a runtime filter rejected.
 * The old plan gives the right result over such rows, since the filter's own rows are finished too and still joined; so does
 * any plan that is equivalent to it. But an outer join may pad a row only because its partner was rejected. The old plan drops
 * that row before any expression can fail on it, and another order might not: such a plan is not re-planned.
 */
final class Reoptimizer implements Replanner {
    private final OptimizerContext context;
    private final Function<EstimateAdjustments, PhysicalPlanner> planners;
    private final UnaryOperator<PhysicalPlan> finish;
    /** Kept for all later plans of the query, or they would repeat the mistake. */
    private final EstimateAdjustments adjustments;

    /** {@code finish} adds colocation and runtime filters to a plan. */
    Reoptimizer(
            OptimizerContext context,
            Function<EstimateAdjustments, PhysicalPlanner> planners,
            UnaryOperator<PhysicalPlan> finish) {
        this.context = context;
        this.planners = planners;
        this.finish = finish;
        this.adjustments = new EstimateAdjustments(context.settings());
    }

    @Override
    public boolean canReplan(PhysicalPlan plan) {
        List<PhysicalPlan> nodes = PhysicalPlans.nodes(plan);
        // A recursion that only a limit or the reader ends must stream, and another plan might make it a build side.
        if (streamsRecursion(plan)
                || nodes.stream().anyMatch(node -> node instanceof PhysicalLimit && streamsRecursion(node))) {
            return false;
        }
        return nodes.stream().noneMatch(Reoptimizer::mayPadForRejectedRow)
                || nodes.stream().noneMatch(Reoptimizer::needsGuard);
    }

    @Override
    public boolean canReorder(PhysicalJoin join) {
        return LogicalJoins.canExpress(join);
    }

    @Override
    public PhysicalPlan replan(
            PhysicalPlan plan,
            IdentityHashMap<PhysicalPlan, GivenRows> finished,
            IdentityHashMap<PhysicalPlan, Double> projected) {
        Map<Integer, PhysicalPlan> definitions = new HashMap<>();
        PhysicalPlans.nodes(plan, PhysicalWith.class).forEach(with -> definitions.put(with.id(), with.definition()));
        projected.forEach((node, rows) -> {
            if (node instanceof PhysicalScan) {
                adjustments.projectScan(signature(node, definitions), rows);
            } else {
                adjustments.projectJoin(signature(node, definitions), rows);
            }
        });
        IdentityHashMap<PhysicalPlan, Estimate> counted = new IdentityHashMap<>();
        finished.forEach((node, rows) -> counted.put(
                node,
                adjustments.counted(
                        ScanEstimates.ofFinished(rows, node.columns(), context.environment()),
                        signature(node, definitions))));
        PhysicalPlanner planner = planners.apply(adjustments);
        return new RemainingPlan(counted, context.columns(), planner::plan, planner::define).plan(plan, finish);
    }

    /** Whether rows of a recursion reach the node's output while it still runs. */
    private static boolean streamsRecursion(PhysicalPlan node) {
        if (node instanceof PhysicalJoin join) {
            return streamsRecursion(join.probe());
        } else if (node instanceof PhysicalWith with) {
            return streamsRecursion(with.body());
        } else if (node instanceof PhysicalAggregate || node instanceof PhysicalSort) {
            return false;
        }
        return node instanceof PhysicalRecursiveUnion || node.inputs().stream().anyMatch(Reoptimizer::streamsRecursion);
    }

    /** A single join fails on a row that has two partners. */
    private static boolean needsGuard(PhysicalPlan node) {
        return (node instanceof PhysicalJoin join && join.kind() == JoinKind.SINGLE)
                || node.expressions().stream().anyMatch(Conditions::needsGuard);
    }

    private static boolean mayPadForRejectedRow(PhysicalPlan node) {
        if (!(node instanceof PhysicalJoin join)) {
            return false;
        }
        Set<Integer> outside = PhysicalPlans.filtersFromOutside(join);
        return (join.kind().keepsUnmatchedLeft()
                        && !Collections.disjoint(outside, PhysicalPlans.filtersFromOutside(join.build())))
                || (join.kind().keepsUnmatchedRight()
                        && !Collections.disjoint(outside, PhysicalPlans.filtersFromOutside(join.probe())));
    }

    private static long signature(PhysicalPlan node, Map<Integer, PhysicalPlan> definitions) {
        if (node instanceof PhysicalScan scan) {
            return EstimateAdjustments.signature(scan.alias(), scan.filters());
        } else if (node instanceof PhysicalSharedScan scan) {
            return signature(requireNonNull(definitions.get(scan.id())), definitions);
        } else if (node instanceof PhysicalWith with) {
            return signature(with.body(), definitions);
        }
        return node.inputs().stream()
                .mapToLong(input -> signature(input, definitions))
                .sum();
    }
}
