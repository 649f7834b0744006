package dev.tenon.optimize.tree;

import dev.tenon.expression.Call;
import dev.tenon.expression.Cast;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.function.arithmetic.NullOnOverflow;
import dev.tenon.plan.Lists;
import java.util.Optional;

/**
 * Makes an expression give NULL where it would fail, so that it can be computed for rows that the query as written never
 * reaches. The NULL must become the result: within {@code coalesce}, say, it would pass for a value.
 */
public final class TryExpressions {
    private TryExpressions() {}

    /** Empty if the value is volatile, or can fail other than by a cast or an overflow. */
    public static Optional<Expression> of(Expression value) {
        if (Conditions.isHarmless(value)) {
            return Optional.of(value);
        } else if (!Expressions.propagatesNull(value)) {
            return Optional.empty();
        }
        Expression tried = value.withChildren(
                Lists.map(value.children(), operand -> of(operand).orElse(operand)));
        if (tried instanceof Cast cast && Expressions.canFail(cast)) {
            tried = new Cast(cast.input(), cast.type(), true);
        } else if (tried instanceof Call call && call.function().canFail() && !Conditions.needsGuard(call)) {
            tried = new Call(new NullOnOverflow(call.function()), call.arguments());
        }
        return Optional.of(tried).filter(Conditions::isHarmless);
    }

    /** As {@link #of}, for a value that can only overflow. As a join key, it then equals nothing, which is true of it. */
    public static Optional<Expression> ofArithmetic(Expression value) {
        return Conditions.needsGuard(value) ? Optional.empty() : of(value);
    }
}
