package dev.tenon.optimize.rewrite;

import dev.tenon.optimize.tree.Plans;
import dev.tenon.plan.LogicalPlan;
import java.util.List;

/** Takes out DISTRIBUTE BY where there is nowhere to send rows: on one machine, and in a subquery that becomes a join. */
public final class DropDistributeBy {
    private DropDistributeBy() {}

    public static LogicalPlan everywhere(LogicalPlan plan) {
        return Plans.rewrite(
                plan, node -> node instanceof LogicalPlan.Distribute distribute ? distribute.input() : node);
    }

    public static LogicalPlan inSubqueries(LogicalPlan plan) {
        return Plans.rewrite(
                plan,
                node -> node instanceof LogicalPlan.DependentJoin join
                        ? Plans.withInputs(join, List.of(join.left(), everywhere(join.right())))
                        : node);
    }
}
