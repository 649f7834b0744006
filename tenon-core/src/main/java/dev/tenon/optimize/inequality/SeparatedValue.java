package dev.tenon.optimize.inequality;

import dev.tenon.expression.Call;
import dev.tenon.expression.Cast;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.expression.TypedExpressions;
import dev.tenon.function.AggregateFunction;
import dev.tenon.function.arithmetic.PartialSumArithmetic;
import dev.tenon.optimize.tree.Conditions;
import dev.tenon.plan.Lists;
import dev.tenon.plan.physical.PhysicalAggregate;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.type.ExactRange;
import dev.tenon.type.Type;
import java.util.List;
import java.util.Optional;

/**
 * A value that reads both sides of a join, as the sum or the product of a value of each. Neither of those can fail, and the
 * whole is NULL exactly if one of them is.
 */
record SeparatedValue(Expression outer, Expression inner, boolean isProduct) {
    private static final Literal MINUS_ONE = new Literal(Type.BIGINT, -1L);

    static Optional<SeparatedValue> of(Expression value, InequalityJoin join) {
        if (!(value instanceof Call call) || call.arguments().size() != 2) {
            return Optional.empty();
        }
        Expression first = call.arguments().get(0);
        Expression second = call.arguments().get(1);
        String operator = call.function().name();
        boolean isProduct = operator.equals("*");
        List<Expression> operands;
        if (isProduct) {
            operands = call.type().equals(Type.DOUBLE) ? call.arguments() : factors(call);
        } else if ((operator.equals("+") || operator.equals("-")) && isExact(call)) {
            operands = List.of(first, operator.equals("+") ? second : product(second, MINUS_ONE));
        } else {
            return Optional.empty();
        }
        List<Expression> outer = Lists.filter(operands, operand -> !join.readsInner(operand));
        List<Expression> inner = Lists.filter(operands, join::readsInner);
        boolean separates = !outer.isEmpty()
                && operands.stream().allMatch(Conditions::isHarmless)
                && inner.stream().allMatch(operand -> Conditions.readsOnly(operand, join.innerColumns()))
                && (isExact(call) || isFinite(outer.get(0)) || isRowCount(inner.get(0), join.inner()));
        return separates
                ? Optional.of(new SeparatedValue(product(outer), product(inner), isProduct))
                : Optional.empty();
    }

    /** A product that cannot fail. An exact one has the type of a sum, and marks its overflow. */
    static Expression product(Expression left, Expression right) {
        if (left.type().isFloatingPoint() || right.type().isFloatingPoint()) {
            return TypedExpressions.call(
                    "*", Lists.map(List.of(left, right), factor -> TypedExpressions.cast(factor, Type.DOUBLE, false)));
        }
        return new Call(PartialSumArithmetic.product(left.type(), right.type()), List.of(left, right));
    }

    private static Expression product(List<Expression> factors) {
        return factors.stream().reduce(SeparatedValue::product).orElseThrow();
    }

    /** A product of decimals whose scale is reduced rounds, and is one factor. */
    private static List<Expression> factors(Expression value) {
        if (value instanceof Call call && call.function().name().equals("*") && isExact(call)) {
            Expression left = call.arguments().get(0);
            Expression right = call.arguments().get(1);
            if (call.type().scale() == left.type().scale() + right.type().scale()) {
                return Lists.concat(factors(left), factors(right));
            }
        }
        return List.of(value);
    }

    private static boolean isExact(Call call) {
        return call.arguments().stream().allMatch(operand -> ExactRange.isExact(operand.type()));
    }

    /** An infinite factor gives NaN for a zero among the other side's values, which their sum would hide. */
    private static boolean isFinite(Expression factor) {
        return factor instanceof Cast cast && ExactRange.isExact(cast.input().type());
    }

    /** Whether the factor is the size of a group of an eager aggregation, which is never zero. */
    private static boolean isRowCount(Expression factor, PhysicalPlan side) {
        return factor instanceof Cast cast
                && side instanceof PhysicalAggregate groups
                && !groups.keys().isEmpty()
                && groups.aggregates().stream()
                        .anyMatch(call -> call.column().equals(cast.input())
                                && call.function() == AggregateFunction.COUNT_ROWS
                                && call.filter().equals(Literal.TRUE));
    }
}
