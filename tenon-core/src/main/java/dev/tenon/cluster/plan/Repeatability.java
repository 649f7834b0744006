package dev.tenon.cluster.plan;

import dev.tenon.plan.AggregateCall;
import dev.tenon.plan.JoinAlgorithm;
import dev.tenon.plan.logical.LogicalLimit;
import dev.tenon.plan.physical.PhysicalAggregate;
import dev.tenon.plan.physical.PhysicalDistribute;
import dev.tenon.plan.physical.PhysicalExchange;
import dev.tenon.plan.physical.PhysicalExpand;
import dev.tenon.plan.physical.PhysicalFilter;
import dev.tenon.plan.physical.PhysicalFragment;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.plan.physical.PhysicalMultiwayJoin;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalPlans;
import dev.tenon.plan.physical.PhysicalProject;
import dev.tenon.plan.physical.PhysicalSort;
import dev.tenon.plan.physical.PhysicalUnionAll;
import dev.tenon.plan.physical.PhysicalUnnest;
import dev.tenon.plan.physical.PhysicalWith;

/**
 * Decides whether a plan returns the same rows on every run, regardless of input order and spilling. Only then can a
 * lost task be retried by itself.
 */
public final class Repeatability {
    private Repeatability() {}

    public static boolean isRepeatable(PhysicalPlan plan) {
        return PhysicalPlans.nodesWithSubplans(plan).stream()
                .allMatch(node -> ignoresOrder(node) && PhysicalPlans.isDeterministic(node));
    }

    /** A kind of node that is not listed counts as depending on order, as a limit and a window do: they choose among ties. */
    private static boolean ignoresOrder(PhysicalPlan node) {
        if (node instanceof PhysicalAggregate aggregate) {
            return aggregate.partial() || aggregate.aggregates().stream().noneMatch(AggregateCall::dependsOnOrder);
        } else if (node instanceof PhysicalSort sort) {
            return sort.offset() == 0 && sort.count() == LogicalLimit.ALL;
        } else if (node instanceof PhysicalJoin join) {
            return join.algorithm() != JoinAlgorithm.ASOF;
        }
        return node instanceof PhysicalPlan.Leaf
                || node instanceof PhysicalExchange
                || node instanceof PhysicalFilter
                || node instanceof PhysicalProject
                || node instanceof PhysicalExpand
                || node instanceof PhysicalUnnest
                || node instanceof PhysicalDistribute
                || node instanceof PhysicalMultiwayJoin
                || node instanceof PhysicalUnionAll
                || node instanceof PhysicalWith
                || node instanceof PhysicalFragment;
    }
}
