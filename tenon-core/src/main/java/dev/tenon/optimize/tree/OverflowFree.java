package dev.tenon.optimize.tree;

import dev.tenon.expression.Call;
import dev.tenon.expression.Case;
import dev.tenon.expression.Cast;
import dev.tenon.expression.Coalesce;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.TypedExpressions;
import dev.tenon.plan.Lists;
import dev.tenon.type.ExactRange;
import dev.tenon.type.Type;
import java.util.List;
import java.util.Set;

/**
 * Rewrites integer arithmetic as decimal arithmetic, whose types grow with the result. It can then be computed for rows that
 * the query as written never reaches. A wide decimal costs no more while its values fit 64 bits.
 */
public final class OverflowFree {
    private static final Set<String> OPERATORS = Set.of("+", "-", "*");

    private OverflowFree() {}

    /** The same number, perhaps in another type. The result can still fail if it has other operations, or too many digits. */
    public static Expression of(Expression value) {
        if (!value.type().isInteger() || !Expressions.canFail(value)) {
            return value;
        } else if (value instanceof Call call
                && OPERATORS.contains(call.function().name())) {
            return TypedExpressions.call(call.function().name(), Lists.map(call.arguments(), OverflowFree::asDecimal));
        } else if (value instanceof Case choice) {
            return TypedExpressions.caseOf(
                    Lists.map(choice.branches(), when -> new Case.When(when.condition(), of(when.result()))),
                    of(choice.otherwise()));
        } else if (value instanceof Coalesce) {
            return TypedExpressions.call("coalesce", Lists.map(value.children(), OverflowFree::of));
        }
        return value instanceof Cast cast && isWidening(cast) ? of(cast.input()) : value;
    }

    /** The inequalities with all integer operands in one wide type, if any of them can overflow. */
    public static List<Comparison> bounds(List<Comparison> bounds) {
        if (bounds.stream().noneMatch(bound -> bound.left().type().isInteger() && Expressions.canFail(bound))) {
            return bounds;
        }
        return Lists.map(
                bounds,
                bound -> bound.left().type().isInteger()
                        ? new Comparison(bound.operator(), asHugeInt(bound.left()), asHugeInt(bound.right()))
                        : bound);
    }

    private static Expression asHugeInt(Expression value) {
        return TypedExpressions.cast(of(value), Type.HUGEINT, false);
    }

    private static Expression asDecimal(Expression operand) {
        Expression value = operand instanceof Cast cast && isWidening(cast) ? of(cast.input()) : of(operand);
        int digits = ExactRange.digits(value.type());
        return value.type().isInteger() && digits <= Type.MAX_PRECISION
                ? TypedExpressions.cast(value, Type.decimal(digits, 0), false)
                : value;
    }

    private static boolean isWidening(Cast cast) {
        Type from = cast.input().type();
        return from.isInteger() && ExactRange.digits(from) <= ExactRange.digits(cast.type());
    }
}
