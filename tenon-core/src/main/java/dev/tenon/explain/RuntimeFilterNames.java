package dev.tenon.explain;

import static java.util.Objects.requireNonNull;

import dev.tenon.expression.Column;
import dev.tenon.expression.ExpressionPrinter;
import dev.tenon.plan.Lists;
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
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Describes the runtime filters of one plan. They are numbered from 1, in top-down order of the nodes that build them.
 */
final class RuntimeFilterNames {
    private final ColumnLabels names;
    private final Map<Integer, Integer> numbers = new HashMap<>();
    private final Map<Integer, RuntimeFilter> sources = new HashMap<>();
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
                .map(filter -> number(filter) + " from " + source(filter, names::of)
                        + (profile == null
                                ? ""
                                : " to " + String.join(" and ", targets.getOrDefault(filter.id(), Set.of()))));
        Stream<String> used = PhysicalPlans.filtersUsed(node).stream()
                .map(filter -> number(filter) + " on " + keys(filter, names::of)
                        + (profile == null
                                ? ""
                                : " from " + source(requireNonNull(sources.get(filter.id())), names::qualified)
                                        + profile.filter(filter)
                                                .map(RuntimeFilterNames::work)
                                                .orElse("")));
        return Stream.concat(made, used).toList();
    }

    private void collect(PhysicalPlan plan) {
        for (RuntimeFilter filter : PhysicalPlans.filtersMade(plan)) {
            numbers.put(filter.id(), numbers.size() + 1);
            sources.put(filter.id(), filter);
        }
        for (RuntimeFilter filter : PhysicalPlans.filtersUsed(plan)) {
            targets.computeIfAbsent(filter.id(), unused -> new LinkedHashSet<>())
                    .add(keys(filter, names::qualified));
        }
        plan.inputs().forEach(this::collect);
    }

    private String number(RuntimeFilter filter) {
        return "#" + numbers.get(filter.id());
    }

    private static String source(RuntimeFilter filter, Function<Column, String> label) {
        String keys = keys(filter, label);
        return switch (filter.kind()) {
            case AT_LEAST -> "min(" + keys + ")";
            case AT_MOST -> "max(" + keys + ")";
            case EQUAL, NOT_DISTINCT, COMPOSITE, ANY_EQUAL, TOP_N -> keys;
        };
    }

    private static String keys(RuntimeFilter filter, Function<Column, String> label) {
        List<String> keys = Lists.map(filter.keys(), key -> ExpressionPrinter.print(key, label));
        return keys.size() == 1
                ? keys.get(0)
                : (filter.kind() == RuntimeFilter.Kind.ANY_EQUAL ? "any of (" : "(") + String.join(", ", keys) + ")";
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
