package dev.tenon.session;

import dev.tenon.catalog.source.RemoteSource;
import dev.tenon.optimize.generic.GenericPlan;
import dev.tenon.optimize.generic.ParameterizedQuery;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalScan;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.setting.Setting;
import dev.tenon.setting.Settings;
import java.lang.ref.WeakReference;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The generic plan of one prepared query. Thread-safe.
 *
 * <p>Every execution is bound, and the bound query is the key. So names, rights, locks and table versions are as fresh as without
 * a cache, and a change to any of them is a miss. Only cheap plans are kept: a longer query does not notice its planning, and
 * gains from estimates for its own values. The entry is held weakly, so that it keeps no old version of a table alive.
 */
final class PlanCache {
    private volatile boolean hasRun;
    private volatile WeakReference<Entry> latest = new WeakReference<>(null);

    /**
     * What is known of one template.
     *
     * @param varying the parameters that have had other values than in {@code query}; null after its first execution
     * @param plan for those parameters; null if none is worth keeping
     * @param nextId the first column id that the plan does not use
     */
    private record Entry(
            ParameterizedQuery query,
            Settings settings,
            @Nullable Set<Integer> varying,
            @Nullable GenericPlan plan,
            int nextId) {}

    /** The plan for one execution of the query. */
    PhysicalPlan plan(LogicalPlan bound, StatementPlans plans) {
        Settings settings = plans.settings();
        // Most statements run once. A profile tells what became of each hint, which only planning finds out.
        if (!hasRun || settings.plansForCluster() || settings.get(Setting.ENABLE_PROFILE)) {
            hasRun = true;
            return plans.optimize(bound);
        }
        ParameterizedQuery query = ParameterizedQuery.of(bound);
        Entry known = latest.get();
        Entry entry = known != null && isFor(known, query, settings)
                ? covering(known, query, plans)
                : new Entry(query, settings, null, null, 0);
        latest = new WeakReference<>(entry);
        if (entry.plan() == null) {
            return plans.optimize(bound);
        }
        plans.columns().skipTo(entry.nextId());
        return entry.plan().with(query.values());
    }

    boolean hasPlan() {
        Entry entry = latest.get();
        return entry != null && entry.plan() != null;
    }

    /** An equal source that is another object may hold what belongs to an earlier statement. */
    private static boolean isFor(Entry entry, ParameterizedQuery query, Settings settings) {
        if (!entry.settings().equals(settings) || !query.hasTemplateOf(entry.query())) {
            return false;
        }
        List<LogicalScan> scans = query.scans();
        List<LogicalScan> earlier = entry.query().scans();
        return IntStream.range(0, scans.size())
                .allMatch(
                        index -> scans.get(index).source() == earlier.get(index).source());
    }

    /** The entry, planned again if one more value varies. A value that never does stays a constant, for its estimates. */
    private static Entry covering(Entry entry, ParameterizedQuery query, StatementPlans plans) {
        Set<Integer> varying = new HashSet<>(entry.varying() == null ? Set.of() : entry.varying());
        for (int index = 0; index < query.values().size(); index++) {
            if (!query.values().get(index).equals(entry.query().values().get(index))) {
                varying.add(index);
            }
        }
        if (varying.equals(entry.varying())) {
            return entry;
        }
        GenericPlan generic = null;
        if (query.isTimeless() && query.scans().stream().noneMatch(scan -> scan.source() instanceof RemoteSource)) {
            PhysicalPlan plan = plans.optimize(query.varying(varying));
            if (MemoryEstimate.of(plan).isCheap(entry.settings().get(Setting.MEMORY_LIMIT))) {
                generic = GenericPlan.of(plan, query.values()).orElse(null);
            }
        }
        return new Entry(
                query, entry.settings(), varying, generic, plans.columns().nextId());
    }
}
