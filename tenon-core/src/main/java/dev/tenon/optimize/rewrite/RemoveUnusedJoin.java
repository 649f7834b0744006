package dev.tenon.optimize.rewrite;

import dev.tenon.expression.Column;
import dev.tenon.optimize.tree.PlanProperties;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.logical.LogicalJoin;
import dev.tenon.plan.logical.LogicalPlan;
import java.util.Collections;
import java.util.Optional;
import java.util.Set;

/**
 * Removes an outer join that adds neither needed columns nor rows, and a mark join whose mark is unused.
 *
 * <pre>
 * Project[o.id]                                    Project[o.id]
 *   o LEFT JOIN c ON o.customer = c.id      =&gt;       Scan o
 * </pre>
 *
 * The key must be unique, or two matches would repeat an order. An inner join stays, as it drops orders without a customer.
 */
public final class RemoveUnusedJoin {
    private RemoveUnusedJoin() {}

    /** The input that can replace the join, if only these columns are needed. */
    public static Optional<LogicalPlan> replacement(LogicalJoin written, Set<Column> needed) {
        LogicalJoin join = written.kind() == JoinKind.RIGHT
                ? new LogicalJoin(
                        JoinKind.LEFT, /* left= */ written.right(), /* right= */ written.left(), written.condition())
                : written;
        boolean unused = join.mark() != null
                ? !needed.contains(join.mark().column())
                : join.kind() == JoinKind.LEFT
                        && Collections.disjoint(needed, join.right().columns())
                        && PlanProperties.matchesAtMostOnce(join);
        return unused ? Optional.of(join.left()) : Optional.empty();
    }
}
