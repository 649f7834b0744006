package dev.tenon.optimize.solve;

import static dev.tenon.optimize.solve.Arithmetic.call;

import dev.tenon.expression.Comparison;
import dev.tenon.expression.Comparison.Operator;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.expression.TypedExpressions;
import dev.tenon.function.scalar.BoundFunctions;
import dev.tenon.plan.Lists;
import dev.tenon.type.Type;
import java.util.ArrayList;
import java.util.List;

/**
 * Compares two sums in floating point, with each rounded outwards by more than the error of the query's own additions. That
 * error is relative to the terms and not to their sum, so cancellation loses no pair.
 */
final class RoundedSums {
    private RoundedSums() {}

    /**
     * A bound on the sum of {@code left} by that of {@code right}. A single term on the left stays as it is, since it is no
     * larger than the other terms where rounding matters; but not if it is bounded from above and its NaN must pass.
     */
    static Comparison compare(List<Term> left, boolean isUpperBound, List<Term> right) {
        List<Term> all = Lists.concat(left, right);
        boolean isFloat = all.stream().anyMatch(term -> term.value().type().equals(Type.FLOAT));
        boolean rejectsNaN =
                all.stream().allMatch(term -> !term.passesIfNaN() || Double.isFinite(Arithmetic.valueOf(term.value())));
        boolean staysBare = left.size() == 1 && !(isUpperBound && left.get(0).passesIfNaN());
        return new Comparison(
                isUpperBound ? Operator.LESS_OR_EQUAL : Operator.GREATER_OR_EQUAL,
                staysBare
                        ? TypedExpressions.cast(left.get(0).value(), Type.DOUBLE, false)
                        : sum(rejectsNaN ? withoutNaN(left) : left, !isUpperBound, isFloat),
                sum(rejectsNaN ? withoutNaN(right) : right, isUpperBound, isFloat));
    }

    /** The sum as a DOUBLE, rounded up or down; with {@code isFloat}, by the error of FLOAT arithmetic. */
    static Expression sum(List<Term> terms, boolean roundsUp, boolean isFloat) {
        List<Expression> values = new ArrayList<>();
        for (Term term : terms) {
            Type type = term.value().type();
            Expression value = type.isFloatingPoint() ? term.value() : Arithmetic.toDouble(term.value());
            values.add(term.isSubtracted() ? call("-", value) : value);
        }
        if (isFloat && values.stream().noneMatch(value -> value.type().equals(Type.FLOAT))) {
            values.add(new Literal(Type.FLOAT, 0f));
        }
        return call(
                roundsUp ? BoundFunctions.SUM_ROUNDED_UP : BoundFunctions.SUM_ROUNDED_DOWN,
                values.toArray(Expression[]::new));
    }

    /** A NaN would leave its row without a bound, to be paired with every other. As NULL it is paired with none. */
    private static List<Term> withoutNaN(List<Term> terms) {
        return Lists.map(terms, term -> {
            Type type = term.value().type();
            if (term.isConstant() || !type.isFloatingPoint()) {
                return term;
            }
            Literal nan = type.equals(Type.FLOAT) ? new Literal(type, Float.NaN) : Arithmetic.constant(Double.NaN);
            return term.with(call("nullif", term.value(), nan));
        });
    }
}
