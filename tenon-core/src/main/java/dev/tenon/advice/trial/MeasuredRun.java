package dev.tenon.advice.trial;

import dev.tenon.plan.Movement;
import dev.tenon.plan.physical.PhysicalExchange;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalPlans;
import dev.tenon.profile.Counter;
import dev.tenon.profile.FilterProfile;
import dev.tenon.profile.QueryProfile;
import java.util.List;

/**
 * An executed plan with its operators' counters. If it was {@code stopped} at the time cap, the counters are partial.
 */
public record MeasuredRun(PhysicalPlan plan, QueryProfile profile, boolean stopped) {
    public long nanoseconds() {
        return profile.elapsedNanoseconds();
    }

    public long get(PhysicalPlan node, Counter counter) {
        return profile.of(node).get(counter);
    }

    /** The output rows of a plan node. Broadcast rows count once. */
    public long rows(PhysicalPlan node) {
        List<PhysicalPlan> inputs = node.inputs();
        boolean broadcast =
                node instanceof PhysicalExchange exchange && exchange.movement().kind() == Movement.Kind.TO_EVERY_NODE;
        boolean uncounted = !profile.of(node).counters().containsKey(Counter.OUTPUT_ROWS);
        return (broadcast || uncounted) && inputs.size() == 1 ? rows(inputs.get(0)) : get(node, Counter.OUTPUT_ROWS);
    }

    public long total(Counter counter) {
        return total(PhysicalPlans.nodes(plan), counter);
    }

    public long total(List<? extends PhysicalPlan> nodes, Counter counter) {
        return nodes.stream().mapToLong(node -> get(node, counter)).sum();
    }

    /** These nodes' share of the time of all operators. */
    /** The counters of these runtime filters, at each node that applied one. */
    public List<FilterProfile> filterProfiles(List<Integer> ids) {
        return PhysicalPlans.nodes(plan()).stream()
                .flatMap(node -> PhysicalPlans.filtersUsed(node).stream()
                        .filter(filter -> ids.contains(filter.id()))
                        .flatMap(filter -> profile().of(node).filter(filter).stream()))
                .toList();
    }

    public double timeShare(List<? extends PhysicalPlan> nodes) {
        return Math.min(1, (double) total(nodes, Counter.TIME) / Math.max(1, total(Counter.TIME)));
    }
}
