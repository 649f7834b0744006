package dev.tenon.optimize.rewrite;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.optimize.tree.EquiCondition;
import dev.tenon.optimize.tree.Plans;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.logical.LogicalJoin;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalPlans;
import dev.tenon.plan.logical.LogicalUnnest;
import java.util.List;
import java.util.Set;

/**
 * Moves an UNNEST below a cross product, to the side that has its lists, so that a condition on the elements can join the two.
 *
 * <pre>
 * Filter[sku = item.sku]                Filter[sku = item.sku]
 *   Unnest[item in items]                 Join
 *     Join                        =&gt;        Unnest[item in items] Scan orders
 *       Scan orders                         Scan products
 *       Scan products
 * </pre>
 *
 * Lists that can fail move only where the join drops no rows that would guard them.
 */
public final class UnnestBeforeJoin {
    private UnnestBeforeJoin() {}

    public static LogicalPlan apply(LogicalPlan plan) {
        return Plans.rewrite(
                plan,
                node -> node instanceof LogicalUnnest unnest && hasCrossProduct(unnest.input())
                        ? lowered(unnest)
                        : node);
    }

    /** The node below all the inner joins that it can pass. */
    static LogicalPlan lowered(LogicalUnnest unnest) {
        if (unnest.input() instanceof LogicalJoin join
                && join.kind() == JoinKind.INNER
                && LogicalPlans.isDeterministic(unnest)
                && LogicalPlans.isDeterministic(join)
                && (join.condition().equals(Literal.TRUE)
                        || unnest.lists().stream().noneMatch(Expressions::canFail))) {
            Set<Column> read = Expressions.columnsOf(unnest.lists());
            if (join.left().columns().containsAll(read)) {
                return join.withInputs(List.of(lowered(unnest.withInput(join.left())), join.right()));
            } else if (join.right().columns().containsAll(read)) {
                return join.withInputs(List.of(join.left(), lowered(unnest.withInput(join.right()))));
            }
        }
        return unnest;
    }

    private static boolean hasCrossProduct(LogicalPlan plan) {
        return plan instanceof LogicalJoin join
                && join.kind() == JoinKind.INNER
                && (EquiCondition.among(
                                        Expressions.conjuncts(join.condition()),
                                        join.left().columns()::contains)
                                .isEmpty()
                        || hasCrossProduct(join.left())
                        || hasCrossProduct(join.right()));
    }
}
