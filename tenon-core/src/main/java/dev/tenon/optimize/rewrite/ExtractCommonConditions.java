package dev.tenon.optimize.rewrite;

import dev.tenon.expression.Comparison;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.optimize.tree.Conditions;
import dev.tenon.optimize.tree.Lists;
import java.util.List;

/**
 * Pulls out of an OR what all its arms ask for, which may be the only equality that a join can hash.
 *
 * <pre>
 * (p AND a) OR (p AND b)   =&gt;   p AND (a OR b)
 * </pre>
 *
 * A term that can fail stays behind the terms that guard it.
 */
final class ExtractCommonConditions {
    private ExtractCommonConditions() {}

    static Expression fromArms(List<Expression> arms) {
        if (arms.size() < 2) {
            return Expressions.or(arms);
        }
        List<Expression> common = Lists.filter(
                Expressions.conjuncts(arms.get(0)),
                term -> arms.stream().allMatch(arm -> isAmong(term, Expressions.conjuncts(arm)))
                        && Conditions.isHarmless(term));
        List<Expression> rests = Lists.map(
                arms, arm -> Expressions.and(Lists.filter(Expressions.conjuncts(arm), term -> !isAmong(term, common))));
        return Expressions.and(
                rests.contains(Literal.TRUE) ? common : Lists.concat(common, List.of(Expressions.or(rests))));
    }

    private static boolean isAmong(Expression term, List<Expression> terms) {
        return terms.contains(term) || (term instanceof Comparison comparison && terms.contains(comparison.mirrored()));
    }
}
