package dev.tenon.cluster.plan;

import dev.tenon.function.AggregateFunction;
import dev.tenon.plan.AggregateCall;
import dev.tenon.plan.JoinAlgorithm;
import dev.tenon.plan.logical.LogicalLimit;
import dev.tenon.plan.physical.PhysicalAggregate;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.plan.physical.PhysicalLimit;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalPlans;
import dev.tenon.plan.physical.PhysicalSort;
import dev.tenon.plan.physical.PhysicalWindow;

/**
 * Decides whether a plan returns the same rows on every run, regardless of input order and spilling. Only then can a
 * lost task be retried by itself.
 */
public final class Repeatability {
    private Repeatability() {}

    public static boolean isRepeatable(PhysicalPlan plan) {
        return PhysicalPlans.nodesWithSubplans(plan).stream().allMatch(Repeatability::ignoresOrder);
    }

    private static boolean ignoresOrder(PhysicalPlan node) {
        if (node instanceof PhysicalAggregate aggregate
                && !aggregate.partial()
                && aggregate.aggregates().stream().anyMatch(Repeatability::dependsOnOrder)) {
            return false;
        }
        boolean choosesAmongTies = node instanceof PhysicalLimit
                || node instanceof PhysicalWindow
                || (node instanceof PhysicalSort sort && (sort.offset() > 0 || sort.count() != LogicalLimit.ALL))
                || (node instanceof PhysicalJoin join && join.algorithm() == JoinAlgorithm.ASOF);
        return !choosesAmongTies && PhysicalPlans.isDeterministic(node);
    }

    /** A result that differs in its last digit, or in the order of its elements, may hash to another partition. */
    private static boolean dependsOnOrder(AggregateCall call) {
        return call.function().isStatistical()
                || call.function() == AggregateFunction.MOMENTS
                || call.function().isHolistic()
                || (!call.function().ignoresDuplicates()
                        && !call.isCount()
                        && call.arguments().get(0).type().isFloatingPoint());
    }
}
