package dev.tenon.optimize.rewrite;

import dev.tenon.optimize.tree.Plans;
import dev.tenon.plan.logical.LogicalDependentJoin;
import dev.tenon.plan.logical.LogicalDistribute;
import dev.tenon.plan.logical.LogicalPlan;
import java.util.List;

/** Takes out DISTRIBUTE BY where there is nowhere to send rows: on one machine, and in a subquery that becomes a join. */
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
