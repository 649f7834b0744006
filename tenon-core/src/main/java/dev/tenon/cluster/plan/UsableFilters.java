package dev.tenon.cluster.plan;

import dev.tenon.plan.Lists;
import dev.tenon.plan.physical.PhysicalExchange;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalPlans;
import java.util.HashSet;
import java.util.Set;

/**
 * Removes from a fragment's scans the runtime filters that will not be available. A filter is available if an earlier
 * stage has published it, or if a join above the scan in the same fragment builds it.
 */
public final class UsableFilters {
    private UsableFilters() {}

    /** Returns a plan of the same shape. {@code available} has the ids of the published filters. */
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
