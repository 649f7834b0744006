package dev.tenon.optimize.rewrite;

import dev.tenon.optimize.tree.Lists;
import dev.tenon.optimize.tree.Nodes;
import dev.tenon.optimize.tree.Plans;
import dev.tenon.plan.LogicalPlan;
import dev.tenon.plan.LogicalPlan.Project;
import dev.tenon.plan.LogicalPlan.SharedScan;
import dev.tenon.plan.LogicalPlan.With;
import dev.tenon.plan.LogicalPlans;
import java.util.function.Predicate;

/**
 * Puts a definition that is read once in the place where it is read, and drops one that is never read.
 *
 * <pre>
 * With w = D                 Join
 *   Join               =>      Project[rename] D
 *     SharedScan w             Scan t
 *     Scan t
 * </pre>
 *
 * One that is read twice stays, and runs once.
 */
public final class InlineWith {
    private InlineWith() {}

    public static LogicalPlan apply(LogicalPlan plan) {
        return Plans.rewrite(plan, node -> node instanceof With with ? inline(with) : node);
    }

    private static LogicalPlan inline(With with) {
        Predicate<LogicalPlan> readsIt = node -> node instanceof SharedScan scan && scan.id() == with.id();
        if (Lists.filter(LogicalPlans.nodes(with.body()), readsIt).size() > 1) {
            return with;
        }
        return Plans.rewrite(
                with.body(),
                node -> readsIt.test(node)
                        ? new Project(with.definition(), Nodes.assign(node.columns(), ((SharedScan) node).sources()))
                        : node);
    }
}
