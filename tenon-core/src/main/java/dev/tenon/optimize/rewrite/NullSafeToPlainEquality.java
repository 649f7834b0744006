package dev.tenon.optimize.rewrite;

import static dev.tenon.expression.Expressions.conjuncts;

import dev.tenon.expression.Comparison;
import dev.tenon.expression.Comparison.Operator;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.optimize.tree.PlanProperties;
import dev.tenon.optimize.tree.Plans;
import dev.tenon.plan.Lists;
import dev.tenon.plan.logical.LogicalJoin;
import dev.tenon.plan.logical.LogicalPlan;

/**
 * Turns a null-safe join equality into a plain one where either key is never NULL. Only plain equalities produce
 * runtime filters.
 *
 * <pre>
 * Join[a IS NOT DISTINCT FROM c]   =>   Join[a = c]
 * </pre>
 */
public final class NullSafeToPlainEquality {
    private NullSafeToPlainEquality() {}

    public static LogicalPlan apply(LogicalPlan plan) {
        return Plans.rewrite(plan, node -> {
            if (node instanceof LogicalJoin join) {
                Expression condition =
                        Expressions.and(Lists.map(conjuncts(join.condition()), conjunct -> simplify(conjunct, join)));
                return new LogicalJoin(
                        join.kind(), join.left(), join.right(), condition, join.mark(), join.fixedOrder());
            }
            return node;
        });
    }

    private static Expression simplify(Expression conjunct, LogicalJoin join) {
        if (conjunct instanceof Comparison comparison
                && comparison.operator() == Operator.NOT_DISTINCT
                && conjunct.children().stream()
                        .anyMatch(operand -> PlanProperties.isNeverNull(operand, join.inputs()))) {
            return new Comparison(Operator.EQUAL, comparison.left(), comparison.right());
        }
        return conjunct;
    }
}
