package dev.tenon.optimize.rewrite;

import dev.tenon.expression.Literal;
import dev.tenon.optimize.tree.Nodes;
import dev.tenon.optimize.tree.PlanProperties;
import dev.tenon.optimize.tree.Plans;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.logical.LogicalJoin;
import dev.tenon.plan.logical.LogicalPlan;

/**
 * Turns a single join into a left join where no second match is possible. The join can then be reordered, and build on
 * either side.
 *
 * <pre>
 * Join SINGLE [a = c]           Join LEFT [a = c]
 *   R                     =>      R
 *   Aggregate[c; ...]             Aggregate[c; ...]
 * </pre>
 *
 * With no condition and exactly one right row, no left row lacks a match, and the join is inner.
 */
public final class SingleToLeftJoin {
    private SingleToLeftJoin() {}

    public static LogicalPlan apply(LogicalPlan plan) {
        return Plans.rewrite(plan, node -> {
            if (node instanceof LogicalJoin join
                    && join.kind() == JoinKind.SINGLE
                    && PlanProperties.matchesAtMostOnce(join)) {
                boolean alwaysMatches =
                        join.condition().equals(Literal.TRUE) && PlanProperties.hasExactlyOneRow(join.right());
                return Nodes.withKind(join, alwaysMatches ? JoinKind.INNER : JoinKind.LEFT);
            }
            return node;
        });
    }
}
