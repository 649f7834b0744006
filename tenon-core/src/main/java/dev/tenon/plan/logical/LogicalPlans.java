package dev.tenon.plan.logical;

import static dev.tenon.expression.Expressions.columnsOf;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expressions;
import dev.tenon.plan.Alias;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Walks logical plans. */
public final class LogicalPlans {
    private LogicalPlans() {}

    /** Every node of the tree, each before its inputs. */
    public static List<LogicalPlan> nodes(LogicalPlan plan) {
        List<LogicalPlan> nodes = new ArrayList<>(List.of(plan));
        for (int index = 0; index < nodes.size(); index++) {
            nodes.addAll(nodes.get(index).inputs());
        }
        return nodes;
    }

    /** As {@link #nodes}, with the nodes of subplans, each after the node that runs it. */
    public static List<LogicalPlan> nodesWithSubplans(LogicalPlan plan) {
        List<LogicalPlan> nodes = nodes(plan);
        for (int index = 0; index < nodes.size(); index++) {
            nodes.get(index).subplans().forEach(subplan -> nodes.addAll(nodes(subplan)));
        }
        return nodes;
    }

    /** The aliases of all tables and WITH items that the tree reads. */
    public static Set<Alias> aliases(LogicalPlan plan) {
        Set<Alias> aliases = new LinkedHashSet<>();
        for (LogicalPlan node : nodes(plan)) {
            if (node instanceof LogicalPlan.NamedLeaf leaf) {
                aliases.add(leaf.alias());
            }
        }
        return aliases;
    }

    /** Whether the tree, or a subplan in it, scans the work table of a WITH item that it does not define. */
    public static boolean readsWorkTable(LogicalPlan plan, int id) {
        if (plan instanceof LogicalWorkTableScan scan) {
            return scan.id() == id;
        }
        return !(plan instanceof LogicalWith with && with.id() == id)
                && Stream.concat(plan.inputs().stream(), plan.subplans().stream())
                        .anyMatch(child -> readsWorkTable(child, id));
    }

    /** The columns that the tree reads but does not define: those of an outer query. */
    public static Set<Column> freeColumns(LogicalPlan plan) {
        Set<Column> free = new LinkedHashSet<>();
        List<Column> made = new ArrayList<>();
        Deque<LogicalPlan> waiting = new ArrayDeque<>(List.of(plan));
        while (!waiting.isEmpty()) {
            LogicalPlan node = waiting.remove();
            free.addAll(columnsOf(node.expressions()));
            made.addAll(node.definedColumns());
            if (node instanceof LogicalDependentJoin join) {
                free.addAll(join.correlated());
                join.right().columns().stream()
                        .filter(column -> !join.correlated().contains(column))
                        .forEach(made::add);
                waiting.add(join.left());
            } else {
                waiting.addAll(node.inputs());
            }
        }
        made.forEach(free::remove);
        return free;
    }

    /** Whether the node itself calls no volatile function. */
    public static boolean isDeterministic(LogicalPlan node) {
        return node.expressions().stream().allMatch(Expressions::isDeterministic);
    }

    /** Whether any node of the tree, or of a subplan in it, calls a volatile function. */
    public static boolean isVolatile(LogicalPlan plan) {
        return !nodesWithSubplans(plan).stream().allMatch(LogicalPlans::isDeterministic);
    }
}
