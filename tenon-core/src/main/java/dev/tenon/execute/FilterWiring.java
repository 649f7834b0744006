package dev.tenon.execute;

import static java.util.Objects.requireNonNull;

import dev.tenon.execute.pipeline.PipelineEvent;
import dev.tenon.execute.scan.BuildKeys;
import dev.tenon.execute.scan.FilterValues;
import dev.tenon.execute.scan.SortBound;
import dev.tenon.execute.sort.TopNBound;
import dev.tenon.plan.RuntimeFilter;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalPlans;
import dev.tenon.plan.physical.PhysicalSort;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Connects the runtime filters of one query from their producers, such as joins, to the scans that apply them. A producer is
 * compiled before its consumers.
 */
final class FilterWiring {
    private final Map<Integer, Published> filters = new HashMap<>();
    private final Map<Integer, SortBound> bounds = new HashMap<>();

    /** Filters that were built before the query started, by id. */
    private final Map<Integer, BuildKeys> given;

    private record Published(BuildKeys keys, PipelineEvent ready) {}

    FilterWiring(Map<Integer, BuildKeys> given) {
        this.given = given;
    }

    static Map<RuntimeFilter, BuildKeys> unpublished(List<RuntimeFilter> made) {
        Map<RuntimeFilter, BuildKeys> keys = new LinkedHashMap<>();
        made.forEach(filter -> keys.put(filter, new BuildKeys(filter)));
        return keys;
    }

    /**
     * Registers a producer's filters and the event that publishes them. Each bucket of a colocated join replaces the previous
     * one's.
     */
    void register(Map<RuntimeFilter, BuildKeys> made, PipelineEvent ready) {
        made.forEach((filter, keys) -> filters.put(filter.id(), new Published(keys, ready)));
    }

    /** Registers the bound of a top-N, for which no scan waits. */
    void register(PhysicalSort sort, TopNBound bound) {
        sort.runtimeFilters().forEach(filter -> bounds.put(filter.id(), new SortBound(bound)));
    }

    /** The filters that a node applies, with the values that will be published for each. */
    Map<RuntimeFilter, FilterValues> subscribe(PhysicalPlan user) {
        Map<RuntimeFilter, FilterValues> subscribed = new LinkedHashMap<>();
        for (RuntimeFilter filter : PhysicalPlans.filtersUsed(user)) {
            FilterValues values = valuesWithoutWaiting(filter);
            if (values == null) {
                BuildKeys keys = published(filter).keys();
                keys.addUser(user, filter);
                values = keys;
            }
            subscribed.put(filter, values);
        }
        return subscribed;
    }

    List<PipelineEvent> producersOf(List<RuntimeFilter> used) {
        return used.stream()
                .filter(filter -> valuesWithoutWaiting(filter) == null)
                .map(filter -> published(filter).ready())
                .toList();
    }

    private @Nullable FilterValues valuesWithoutWaiting(RuntimeFilter filter) {
        return filter.kind() == RuntimeFilter.Kind.TOP_N ? bounds.get(filter.id()) : given.get(filter.id());
    }

    private Published published(RuntimeFilter filter) {
        return requireNonNull(filters.get(filter.id()));
    }
}
