package dev.tenon.optimize.rewrite;

import dev.tenon.expression.Comparison;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.optimize.tree.Conditions;
import dev.tenon.plan.Lists;
import java.util.List;

/**
 * Factors the conjuncts that all branches share out of an OR. One of them may be the only equality that a join can
 * hash.
 *
 * <pre>
 * (p AND a) OR (p AND b)   =&gt;   p AND (a OR b)
 * </pre>
 *
 * A conjunct that can fail is not extracted, because that would evaluate it before its guards.
 */
final class ExtractCommonConditions {
    private ExtractCommonConditions() {}

    static Expression fromArms(List<Expression> arms) {
        if (arms.size() < 2) {
            return Expressions.or(arms);
        }
        List<Expression> common = Lists.filter(
                Expressions.conjuncts(arms.get(0)),
                conjunct -> arms.stream().allMatch(arm -> isAmong(conjunct, Expressions.conjuncts(arm)))
                        && Conditions.isHarmless(conjunct));
        List<Expression> rests = Lists.map(
                arms,
                arm -> Expressions.and(
                        Lists.filter(Expressions.conjuncts(arm), conjunct -> !isAmong(conjunct, common))));
        return Expressions.and(
                rests.contains(Literal.TRUE) ? common : Lists.concat(common, List.of(Expressions.or(rests))));
    }

    private static boolean isAmong(Expression conjunct, List<Expression> conjuncts) {
        return conjuncts.contains(conjunct)
                || (conjunct instanceof Comparison comparison && conjuncts.contains(comparison.mirrored()));
    }
}
