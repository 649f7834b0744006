package dev.tenon.explain;

import static java.util.Objects.requireNonNull;

import dev.tenon.expression.Column;
import dev.tenon.plan.RuntimeFilter;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalPlans;
import dev.tenon.profile.FilterProfile;
import dev.tenon.profile.OperatorProfile;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Describes the runtime filters of one plan. They are numbered from 1, in top-down order of the nodes that build them.
 */
final class RuntimeFilterNames {
    private final ColumnLabels names;
    private final Map<Integer, Integer> numbers = new HashMap<>();
    private final Map<Integer, Column> sources = new HashMap<>();
    private final Map<Integer, Set<String>> targets = new HashMap<>();

    RuntimeFilterNames(PhysicalPlan plan, ColumnLabels names) {
        this.names = names;
        collect(plan);
    }

    /**
     * The filters that a node builds or applies. With a profile, each also has its targets or source, and its counters.
     */
    List<String> of(PhysicalPlan node, @Nullable OperatorProfile profile) {
        Stream<String> made = PhysicalPlans.filtersMade(node).stream()
                .map(filter -> number(filter) + " from " + names.of(filter.column())
                        + (profile == null
                                ? ""
                                : " to " + String.join(" and ", targets.getOrDefault(filter.id(), Set.of()))));
        Stream<String> used = PhysicalPlans.filtersUsed(node).stream()
                .map(filter -> number(filter) + " on " + names.of(filter.column())
                        + (profile == null
                                ? ""
                                : " from " + names.qualified(requireNonNull(sources.get(filter.id())))
                                        + profile.filter(filter)
                                                .map(RuntimeFilterNames::work)
                                                .orElse("")));
        return Stream.concat(made, used).toList();
    }

    private void collect(PhysicalPlan plan) {
        for (RuntimeFilter filter : PhysicalPlans.filtersMade(plan)) {
            numbers.put(filter.id(), numbers.size() + 1);
            sources.put(filter.id(), filter.column());
        }
        for (RuntimeFilter filter : PhysicalPlans.filtersUsed(plan)) {
            targets.computeIfAbsent(filter.id(), unused -> new LinkedHashSet<>())
                    .add(names.qualified(filter.column()));
        }
        plan.inputs().forEach(this::collect);
    }

    private String number(RuntimeFilter filter) {
        return "#" + numbers.get(filter.id());
    }

    private static String work(FilterProfile work) {
        return String.format(
                        Locale.ROOT, " (%s; rejected %,d of %,d rows", work.kinds(), work.rejected(), work.tested())
                + (work.splitsSkipped() == 0
                        ? ""
                        : String.format(Locale.ROOT, "; skipped %,d splits", work.splitsSkipped()))
                + (work.bypassed() == 0 ? "" : String.format(Locale.ROOT, "; off for %,d rows", work.bypassed())) + ")";
    }
}
