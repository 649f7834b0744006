package dev.tenon.explain;

import dev.tenon.plan.JoinDecision;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.plan.physical.PhysicalMultiwayJoin;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalProject;
import dev.tenon.plan.physical.PhysicalScan;
import dev.tenon.plan.physical.PhysicalWith;
import dev.tenon.plan.physical.PhysicalWorkTableScan;
import dev.tenon.profile.QueryProfile;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns a physical plan, and its profile if it has run, into a tree of {@link ExplainNode}s. A projection that only drops or
 * reorders columns does no work, and is left out.
 */
final class PlanDescriber {
    private final OperatorDetails operatorDetails;
    private final @Nullable QueryProfile profile;
    private final RuntimeFilterNames runtimeFilters;

    private PlanDescriber(PhysicalPlan plan, @Nullable QueryProfile profile) {
        ColumnLabels names = new ColumnLabels(plan);
        this.operatorDetails = new OperatorDetails(names);
        this.profile = profile;
        this.runtimeFilters = new RuntimeFilterNames(plan, names);
    }

    static ExplainNode describe(PhysicalPlan plan, @Nullable QueryProfile profile) {
        ExplainNode root = new PlanDescriber(plan, profile).describeNode(plan);
        if (profile != null && !profile.misestimates().isEmpty()) {
            root.details().put("re-planned", PlanChanges.causes(profile));
        }
        return root;
    }

    private ExplainNode describeNode(PhysicalPlan node) {
        Map<String, List<String>> details = new LinkedHashMap<>(node.accept(operatorDetails));
        details.put("runtime filters", runtimeFilters.of(node, profile == null ? null : profile.of(node)));
        if (profile != null) {
            details.put("fallback", PlanChanges.fallback(node, profile));
        }
        details.values().removeIf(List::isEmpty);
        if (node instanceof PhysicalProject project && details.isEmpty()) {
            return describeNode(project.input());
        }
        return new ExplainNode(
                node.accept(new OperatorName()),
                subject(node),
                node.rows(),
                details,
                decision(node),
                profile == null ? Map.of() : profile.of(node).counters(),
                profile == null ? List.of() : profile.of(node).shares(),
                Stream.concat(
                                node.inputs().stream().map(this::describeNode),
                                node.subplans().stream()
                                        .map(plan -> new PlanDescriber(plan, profile).describeNode(plan)))
                        .toList());
    }

    private static @Nullable JoinDecision decision(PhysicalPlan node) {
        if (node instanceof PhysicalMultiwayJoin join) {
            return join.decision();
        }
        return node instanceof PhysicalJoin join ? join.decision() : null;
    }

    private static String aliased(String name, String alias) {
        return name.equals(alias) ? name : name + " AS " + alias;
    }

    private static String subject(PhysicalPlan node) {
        if (node instanceof PhysicalScan scan) {
            return aliased(scan.source().name(), scan.alias());
        } else if (node instanceof PhysicalWorkTableScan scan) {
            return aliased(scan.name(), scan.alias());
        } else if (node instanceof PhysicalPlan.NamedLeaf leaf) {
            return leaf.alias();
        }
        return node instanceof PhysicalWith with ? with.name() : "";
    }
}
