package dev.tenon.optimize.rewrite;

import dev.tenon.optimize.tree.Conditions;
import dev.tenon.optimize.tree.Nodes;
import dev.tenon.optimize.tree.PlanProperties;
import dev.tenon.optimize.tree.Plans;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.logical.LogicalJoin;
import dev.tenon.plan.logical.LogicalPlan;

/**
 * Turns a semi join into an inner join where no row can match twice. Join ordering may then start with its subquery,
 * and join that to any table that has the key.
 *
 * <pre>
 * r SEMI JOIN s ON r.a = s.id   =&gt;   r JOIN s ON r.a = s.id
 * </pre>
 *
 * The key must be proven unique, not merely unique in a sample: a second match would repeat a row of r. A condition
 * that can fail keeps its semi join, whose place among the joins is fixed.
 */
public final class SemiToInnerJoin {
    private SemiToInnerJoin() {}

    public static LogicalPlan apply(LogicalPlan plan) {
        return Plans.rewrite(
                plan,
                node -> node instanceof LogicalJoin join
                                && join.kind() == JoinKind.LEFT_SEMI
                                && Conditions.isHarmless(join.condition())
                                && PlanProperties.matchesAtMostOnce(join)
                        ? Nodes.withKind(join, JoinKind.INNER)
                        : node);
    }
}
