package dev.tenon.optimize.rewrite;

import dev.tenon.optimize.tree.Plans;
import dev.tenon.plan.logical.LogicalDependentJoin;
import dev.tenon.plan.logical.LogicalDistribute;
import dev.tenon.plan.logical.LogicalPlan;
import java.util.List;

/**
 * Removes DISTRIBUTE BY where it has no effect: on one machine, and in a subquery that becomes a join.
 *
 * <pre>
 * Distribute[k]   =&gt;   Scan t
 *   Scan t
 * </pre>
 */
public final class DropDistributeBy {
    private DropDistributeBy() {}

    public static LogicalPlan everywhere(LogicalPlan plan) {
        return Plans.rewrite(plan, node -> node instanceof LogicalDistribute distribute ? distribute.input() : node);
    }

    public static LogicalPlan inSubqueries(LogicalPlan plan) {
        return Plans.rewrite(
                plan,
                node -> node instanceof LogicalDependentJoin join
                        ? join.withInputs(List.of(join.left(), everywhere(join.right())))
                        : node);
    }
}
