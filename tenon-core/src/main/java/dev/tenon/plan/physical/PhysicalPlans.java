package dev.tenon.plan.physical;

import dev.tenon.expression.Expressions;
import dev.tenon.plan.RuntimeFilter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Walks physical plans. */
public final class PhysicalPlans {
    private PhysicalPlans() {}

    /** Every node of the tree, each before its inputs. */
    public static List<PhysicalPlan> nodes(PhysicalPlan plan) {
        List<PhysicalPlan> nodes = new ArrayList<>(List.of(plan));
        for (int index = 0; index < nodes.size(); index++) {
            nodes.addAll(nodes.get(index).inputs());
        }
        return nodes;
    }

    public static <T extends PhysicalPlan> List<T> nodes(PhysicalPlan plan, Class<T> kind) {
        return nodes(plan).stream().filter(kind::isInstance).map(kind::cast).toList();
    }

    /** Whether the plan returns at most one row for any data. */
    public static boolean hasAtMostOneRow(PhysicalPlan plan) {
        if (plan instanceof PhysicalProject || plan instanceof PhysicalFilter) {
            return hasAtMostOneRow(plan.inputs().get(0));
        }
        return (plan instanceof PhysicalAggregate aggregate && aggregate.keys().isEmpty())
                || (plan instanceof PhysicalValues values && values.values().size() <= 1)
                || (plan instanceof PhysicalSort sort && sort.count() <= 1 && !sort.withTies())
                || (plan instanceof PhysicalLimit limit && limit.count() <= 1);
    }

    /** As {@link #nodes}, with the nodes of subplans. */
    public static List<PhysicalPlan> nodesWithSubplans(PhysicalPlan plan) {
        List<PhysicalPlan> nodes = nodes(plan);
        for (int index = 0; index < nodes.size(); index++) {
            nodes.get(index).subplans().forEach(subplan -> nodes.addAll(nodes(subplan)));
        }
        return nodes;
    }

    /** Whether the tree, or a subplan in it, scans the work table with this id. */
    public static boolean readsWorkTable(PhysicalPlan plan, int id) {
        return nodesWithSubplans(plan).stream()
                .anyMatch(node -> node instanceof PhysicalWorkTableScan scan && scan.id() == id);
    }

    /** The runtime filters that the node builds. */
    public static List<RuntimeFilter> filtersMade(PhysicalPlan plan) {
        if (plan instanceof PhysicalJoin join) {
            return join.runtimeFilters();
        } else if (plan instanceof PhysicalFragment fragment) {
            return fragment.runtimeFilters();
        } else if (plan instanceof PhysicalSort sort) {
            return sort.runtimeFilters();
        }
        return plan instanceof PhysicalWith with ? with.runtimeFilters() : List.of();
    }

    /** The runtime filters that the node applies. */
    public static List<RuntimeFilter> filtersUsed(PhysicalPlan plan) {
        if (plan instanceof PhysicalExchange exchange) {
            return exchange.runtimeFilters();
        }
        return plan instanceof PhysicalPlan.NamedLeaf leaf ? leaf.runtimeFilters() : List.of();
    }

    /** The ids of the runtime filters that the tree applies but does not build. */
    public static Set<Integer> filtersFromOutside(PhysicalPlan plan) {
        List<PhysicalPlan> nodes = nodes(plan);
        Set<Integer> ids = new HashSet<>();
        nodes.forEach(node -> filtersUsed(node).forEach(filter -> ids.add(filter.id())));
        nodes.forEach(node -> filtersMade(node).forEach(filter -> ids.remove(filter.id())));
        return ids;
    }

    /** Whether the node itself calls no volatile function. */
    public static boolean isDeterministic(PhysicalPlan node) {
        return node.expressions().stream().allMatch(Expressions::isDeterministic);
    }
}
