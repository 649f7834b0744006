package dev.tenon.optimize.rewrite;

import dev.tenon.optimize.tree.Nodes;
import dev.tenon.optimize.tree.Plans;
import dev.tenon.plan.Lists;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalPlans;
import dev.tenon.plan.logical.LogicalProject;
import dev.tenon.plan.logical.LogicalSharedScan;
import dev.tenon.plan.logical.LogicalWith;
import java.util.function.Predicate;

/**
 * Inlines a WITH item that is read once, and drops one that is never read.
 *
 * <pre>
 * With w = D                 Join
 *   Join               =>      Project[rename] D
 *     SharedScan w             Scan t
 *     Scan t
 * </pre>
 *
 * An item that is read more than once stays, and is materialized once.
 */
public final class InlineWith {
    private InlineWith() {}

    public static LogicalPlan apply(LogicalPlan plan) {
        return Plans.rewrite(plan, node -> node instanceof LogicalWith with ? inline(with) : node);
    }

    private static LogicalPlan inline(LogicalWith with) {
        Predicate<LogicalPlan> readsIt = node -> node instanceof LogicalSharedScan scan && scan.id() == with.id();
        if (Lists.filter(LogicalPlans.nodes(with.body()), readsIt).size() > 1) {
            return with;
        }
        return Plans.rewrite(
                with.body(),
                node -> readsIt.test(node)
                        ? new LogicalProject(
                                with.definition(), Nodes.assign(node.columns(), ((LogicalSharedScan) node).sources()))
                        : node);
    }
}
