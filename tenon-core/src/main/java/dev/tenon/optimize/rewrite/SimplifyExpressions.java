package dev.tenon.optimize.rewrite;

import static dev.tenon.expression.Expressions.conjuncts;
import static dev.tenon.expression.Expressions.disjuncts;

import dev.tenon.expression.And;
import dev.tenon.expression.Call;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.ConstantFolder;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Not;
import dev.tenon.expression.Or;
import dev.tenon.optimize.tree.NodeMapper;
import dev.tenon.optimize.tree.OptimizerContext;
import dev.tenon.optimize.tree.Plans;
import dev.tenon.optimize.tree.Rule;
import dev.tenon.plan.Lists;
import dev.tenon.plan.logical.LogicalPlan;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Folds constants, and normalizes conditions into the forms that other rules match. Every rewrite holds in three-valued
 * logic.
 *
 * <pre>
 * 1 + 2 &lt; x                  =>  x > 3
 * NOT (a OR x &lt; y)           =>  NOT a AND x >= y
 * (p AND a) OR (p AND b)     =>  p AND (a OR b)
 * x = NULL                   =>  NULL
 * </pre>
 */
public final class SimplifyExpressions {

    private final OptimizerContext context;
    private final UnaryOperator<Expression> folder;

    public SimplifyExpressions(OptimizerContext context) {
        this.context = context;
        this.folder = ConstantFolder.forStatement(context.environment());
    }

    public LogicalPlan apply(LogicalPlan plan) {
        return Plans.rewrite(plan, node -> NodeMapper.mapExpressions(node, this::simplify));
    }

    private Expression simplify(Expression expression) {
        return expression.children().isEmpty() && !(expression instanceof Call)
                ? expression
                : Expressions.rewrite(folder.apply(expression), this::simplifyPart);
    }

    private Expression simplifyPart(Expression part) {
        if (Expressions.propagatesNull(part) && part.children().stream().anyMatch(SimplifyExpressions::isNullLiteral)) {
            return Literal.nullOf(part.type());
        } else if (part instanceof Comparison comparison && comparison.left() instanceof Literal) {
            return comparison.mirrored();
        } else if (part instanceof Not not) {
            return negate(not.input());
        } else if (part instanceof And) {
            List<Expression> conjuncts = conjuncts(part);
            return conjuncts.contains(Literal.FALSE) ? Literal.FALSE : Expressions.and(conjuncts);
        } else if (part instanceof Or) {
            List<Expression> arms = disjuncts(part);
            return arms.contains(Literal.TRUE)
                    ? Literal.TRUE
                    : context.apply(
                            Rule.EXTRACT_COMMON_CONDITIONS,
                            Expressions.or(arms),
                            or -> ExtractCommonConditions.fromArms(arms));
        }
        return part;
    }

    private static Expression negate(Expression condition) {
        if (condition instanceof Not not) {
            return not.input();
        } else if (condition instanceof Literal literal && literal.value() instanceof Boolean value) {
            return value ? Literal.FALSE : Literal.TRUE;
        } else if (condition instanceof Comparison comparison) {
            return new Comparison(comparison.operator().negated(), comparison.left(), comparison.right());
        } else if (condition instanceof Or) {
            return Expressions.and(Lists.map(condition.children(), SimplifyExpressions::negate));
        } else if (condition instanceof And) {
            return Expressions.or(Lists.map(condition.children(), SimplifyExpressions::negate));
        }
        return new Not(condition);
    }

    private static boolean isNullLiteral(Expression expression) {
        return expression instanceof Literal literal && literal.value() == null;
    }
}
