package dev.tenon.execute;

import static java.util.Objects.requireNonNull;

import dev.tenon.execute.pipeline.PipelineEvent;
import dev.tenon.execute.scan.BuildKeys;
import dev.tenon.plan.RuntimeFilter;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalPlans;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Connects the runtime filters of one query from their producers, such as joins, to the scans that apply them. A producer is
 * compiled before its consumers.
 */
final class FilterWiring {
    private final Map<Integer, Published> filters = new HashMap<>();
    /** Filters that were built before the query started, by id. */
    private final Map<Integer, BuildKeys> given;

    private record Published(BuildKeys keys, PipelineEvent ready) {}

    FilterWiring(Map<Integer, BuildKeys> given) {
        this.given = given;
    }

    static Map<RuntimeFilter, BuildKeys> unpublished(List<RuntimeFilter> made) {
        Map<RuntimeFilter, BuildKeys> keys = new LinkedHashMap<>();
        made.forEach(filter -> keys.put(filter, new BuildKeys(filter.column())));
        return keys;
    }

    /**
     * Registers a producer's filters and the event that publishes them. Each bucket of a colocated join replaces the previous
     * one's.
     */
    void register(Map<RuntimeFilter, BuildKeys> made, PipelineEvent ready) {
        made.forEach((filter, keys) -> filters.put(filter.id(), new Published(keys, ready)));
    }

    /** The filters that a node applies, with the keys that will be published for each. */
    Map<RuntimeFilter, BuildKeys> subscribe(PhysicalPlan user) {
        Map<RuntimeFilter, BuildKeys> subscribed = new LinkedHashMap<>();
        for (RuntimeFilter filter : PhysicalPlans.filtersUsed(user)) {
            BuildKeys keys = given.get(filter.id());
            if (keys == null) {
                keys = published(filter).keys();
                keys.addUser(user, filter.column());
            }
            subscribed.put(filter, keys);
        }
        return subscribed;
    }

    List<PipelineEvent> producersOf(List<RuntimeFilter> used) {
        return used.stream()
                .filter(filter -> !given.containsKey(filter.id()))
                .map(filter -> published(filter).ready())
                .toList();
    }

    private Published published(RuntimeFilter filter) {
        return requireNonNull(filters.get(filter.id()));
    }
}
