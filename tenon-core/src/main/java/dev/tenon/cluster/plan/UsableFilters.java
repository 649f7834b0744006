package dev.tenon.cluster.plan;

import dev.tenon.optimize.tree.Lists;
import dev.tenon.plan.PhysicalPlan;
import dev.tenon.plan.PhysicalPlan.Exchange;
import dev.tenon.plan.PhysicalPlan.Scan;
import dev.tenon.plan.PhysicalPlans;
import java.util.HashSet;
import java.util.Set;

/**
 * Leaves the scans of a fragment the runtime filters that they can have: those that an earlier stage has made, and
 * those of a join above them in the same fragment.
 */
public final class UsableFilters {
    private UsableFilters() {}

    /** A tree of the same shape. */
    public static PhysicalPlan only(PhysicalPlan plan, Set<Integer> made) {
        if (plan instanceof Scan scan) {
            return scan.using(Lists.filter(scan.runtimeFilters(), filter -> made.contains(filter.id())));
        } else if (plan instanceof PhysicalPlan.SharedScan scan) {
            return new PhysicalPlan.SharedScan(
                    scan.id(),
                    scan.alias(),
                    scan.columns(),
                    scan.sources(),
                    Lists.filter(scan.runtimeFilters(), filter -> made.contains(filter.id())),
                    scan.rows());
        } else if (plan instanceof Exchange exchange) {
            return exchange.using(Lists.filter(exchange.runtimeFilters(), filter -> made.contains(filter.id())));
        }
        Set<Integer> below = new HashSet<>(made);
        PhysicalPlans.filtersMade(plan).forEach(filter -> below.add(filter.id()));
        return PhysicalPlans.withInputs(plan, Lists.map(PhysicalPlans.inputs(plan), input -> only(input, below)));
    }
}
