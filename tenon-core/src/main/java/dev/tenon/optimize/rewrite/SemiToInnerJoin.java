package dev.tenon.optimize.rewrite;

import dev.tenon.optimize.tree.Conditions;
import dev.tenon.optimize.tree.Nodes;
import dev.tenon.optimize.tree.PlanProperties;
import dev.tenon.optimize.tree.Plans;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.logical.LogicalJoin;
import dev.tenon.plan.logical.LogicalPlan;

/**
 * Makes a semi join inner where no row can match twice. Its subquery may then be joined to any table that has the key,
 * and first.
 *
 * <pre>
 * r SEMI JOIN s ON r.a = s.id   =&gt;   r JOIN s ON r.a = s.id
 * </pre>
 *
 * The key must be known to be unique, not only look so in a sample: a second match would repeat a row of r. A condition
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
