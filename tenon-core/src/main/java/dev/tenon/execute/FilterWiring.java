package dev.tenon.execute;

import static java.util.Objects.requireNonNull;

import dev.tenon.catalog.LaidOutSource;
import dev.tenon.execute.pipeline.Stage;
import dev.tenon.execute.scan.BuildKeys;
import dev.tenon.plan.PhysicalPlan;
import dev.tenon.plan.RuntimeFilter;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Connects the runtime filters of one query, from the nodes that make them to the scans that use them. A maker is compiled first. */
final class FilterWiring {
    private final Map<Integer, Published> filters = new HashMap<>();

    private record Published(BuildKeys keys, Stage ready) {}

    static Map<RuntimeFilter, BuildKeys> unpublished(List<RuntimeFilter> made) {
        Map<RuntimeFilter, BuildKeys> keys = new LinkedHashMap<>();
        made.forEach(filter -> keys.put(filter, new BuildKeys(filter.column())));
        return keys;
    }

    /** Each bucket of a colocated join replaces the filters of the one before. */
    void announce(Map<RuntimeFilter, BuildKeys> made, Stage ready) {
        made.forEach((filter, keys) -> filters.put(filter.id(), new Published(keys, ready)));
    }

    /** The keys of filters that a scan of so many rows uses. */
    Map<RuntimeFilter, BuildKeys> subscribe(List<RuntimeFilter> used, long rows) {
        Map<RuntimeFilter, BuildKeys> keys = new LinkedHashMap<>();
        used.forEach(filter -> keys.put(filter, published(filter).keys()));
        keys.values().forEach(some -> some.addScan(rows));
        return keys;
    }

    Map<RuntimeFilter, BuildKeys> subscribe(PhysicalPlan.Scan scan) {
        Map<RuntimeFilter, BuildKeys> keys =
                subscribe(scan.runtimeFilters(), scan.source().rowCount());
        keys.forEach((filter, some) -> {
            if (scan.source() instanceof LaidOutSource table
                    && table.layout()
                            .bucketing()
                            .fields()
                            .contains(scan.fields().get(filter.column()))) {
                some.addBucketedScan();
            }
        });
        return keys;
    }

    List<Stage> makersOf(List<RuntimeFilter> used) {
        return used.stream().map(filter -> published(filter).ready()).toList();
    }

    private Published published(RuntimeFilter filter) {
        return requireNonNull(filters.get(filter.id()));
    }
}
