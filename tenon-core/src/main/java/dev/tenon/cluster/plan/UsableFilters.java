package dev.tenon.cluster.plan;

import dev.tenon.optimize.tree.Lists;
import dev.tenon.plan.physical.PhysicalExchange;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalPlans;
import java.util.HashSet;
import java.util.Set;

/**
 * Leaves the scans of a fragment the runtime filters that they can have: those that an earlier stage has made, and
 * those of a join above them in the same fragment.
 */
public final class UsableFilters {
    private UsableFilters() {}

    /** A tree of the same shape. */
    public static PhysicalPlan only(PhysicalPlan plan, Set<Integer> available) {
        if (plan instanceof PhysicalPlan.NamedLeaf leaf) {
            return leaf.withRuntimeFilters(
                    Lists.filter(leaf.runtimeFilters(), filter -> available.contains(filter.id())));
        } else if (plan instanceof PhysicalExchange exchange) {
            return exchange.withRuntimeFilters(
                    Lists.filter(exchange.runtimeFilters(), filter -> available.contains(filter.id())));
        }
        Set<Integer> below = new HashSet<>(available);
        PhysicalPlans.filtersMade(plan).forEach(filter -> below.add(filter.id()));
        return plan.withInputs(Lists.map(plan.inputs(), input -> only(input, below)));
    }
}
