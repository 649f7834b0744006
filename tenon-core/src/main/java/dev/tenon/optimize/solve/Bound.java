package dev.tenon.optimize.solve;

import static dev.tenon.expression.Expressions.functionOf;
import static dev.tenon.optimize.solve.Arithmetic.call;
import static dev.tenon.optimize.solve.Arithmetic.constant;

import dev.tenon.expression.Case;
import dev.tenon.expression.Cast;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Comparison.Operator;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.function.datetime.Calendar;
import dev.tenon.function.datetime.DatePart;
import dev.tenon.type.Interval;
import dev.tenon.type.Type;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An upper or lower bound on an expression, which can be carried through a monotonic function to its argument: {@code sqrt(x)
 * <= 5} gives {@code x <= 25}. The new limit is implied by the old one, and may be weaker.
 *
 * @param limit a DOUBLE that has been {@linkplain RoundedSums rounded outwards}, which also covers the rounding of the function
 *     and of its inverse. An upper limit of NaN, or a lower one of negative infinity, admits every value; each inverse keeps it so.
 */
record Bound(Expression value, boolean isUpper, Expression limit) {
    /** The limit of the argument that reads both sides, or of a dividend; empty if the function has no known inverse. */
    Optional<Bound> ofArgument(Sides sides) {
        List<Expression> operands = value.children();
        if (value instanceof Cast cast) {
            Type type = cast.type();
            return cast.input().type().isNumeric()
                    ? Optional.of(
                            on(cast.input(), type.isFloatingPoint() ? limit : widenedBy(Math.pow(10, -type.scale()))))
                    : Optional.empty();
        } else if (isUpper && Distances.isSquare(value)) {
            return Optional.of(on(call("abs", operands.get(0)), call("sqrt", call("abs", limit))));
        }
        String function = functionOf(value);
        return switch (function) {
            case "sqrt" -> isUpper ? Optional.of(on(operands.get(0), call("*", limit, limit))) : Optional.empty();
            case "round", "trunc", "floor", "ceil" -> ofRounded(operands);
            case "*" -> ofFactor(operands.get(0), operands.get(1)).or(() -> ofFactor(operands.get(1), operands.get(0)));
            case "/" -> ofDividend(operands.get(0), operands.get(1), sides);
            case "//" ->
                Arithmetic.isPositive(operands.get(1))
                        ? Optional.of(ofWholeUnits(operands.get(0), Arithmetic.valueOf(operands.get(1))))
                        : Optional.empty();
            case "date_diff" ->
                Arithmetic.unitOf(value) == DatePart.WEEK
                        ? Optional.of(ofWholeUnits(
                                call(function, new Literal(Type.VARCHAR, "day"), operands.get(1), operands.get(2)),
                                DatePart.WEEK.length().days()))
                        : Optional.empty();
            case "date_part" -> ofDifference(operands.get(1), Arithmetic.unitOf(value));
            case "epoch", "day" -> ofDifference(operands.get(0), DatePart.named(function));
            default -> Optional.empty();
        };
    }

    private Optional<Bound> ofRounded(List<Expression> operands) {
        double unit = operands.size() == 1 ? 1 : Math.pow(10, -Arithmetic.valueOf(operands.get(1)));
        return Double.isFinite(unit) ? Optional.of(on(operands.get(0), widenedBy(unit))) : Optional.empty();
    }

    private Optional<Bound> ofFactor(Expression factor, Expression other) {
        return Arithmetic.isPositive(other)
                ? Optional.of(on(factor, call("/", limit, Arithmetic.toDouble(other))))
                : Optional.empty();
    }

    /** A row whose divisor is not positive gets no limit. Nor does infinity give a lower one, as {@code -inf / inf} is NaN. */
    private Optional<Bound> ofDividend(Expression dividend, Expression divisor, Sides sides) {
        if (sides.readsBoth(divisor)) {
            return Optional.empty();
        }
        Expression product = call("*", limit, Arithmetic.toDouble(divisor));
        if (Arithmetic.isPositive(divisor)) {
            return Optional.of(on(dividend, product));
        }
        Expression isNotPositive = new Comparison(Operator.LESS_OR_EQUAL, Arithmetic.toDouble(divisor), constant(0));
        Expression isInfinite =
                new Comparison(Operator.EQUAL, Arithmetic.toDouble(divisor), constant(Double.POSITIVE_INFINITY));
        Expression hasNoLimit = isUpper ? isNotPositive : Expressions.or(List.of(isNotPositive, isInfinite));
        return Optional.of(on(
                dividend,
                new Case(
                        List.of(new Case.When(hasNoLimit, constant(isUpper ? Double.NaN : Double.NEGATIVE_INFINITY))),
                        RoundedSums.sum(List.of(new Term(product, false, false)), isUpper, false))));
    }

    /** The seconds or the whole days between two timestamps. With a time zone, days differ in length. */
    private Optional<Bound> ofDifference(Expression interval, @Nullable DatePart part) {
        if (!Arithmetic.isTimestampDifference(interval)) {
            return Optional.empty();
        } else if (part == DatePart.EPOCH) {
            return Optional.of(on(interval, call("*", limit, constant((double) Calendar.MICROS_PER_SECOND))));
        }
        return part == DatePart.DAY && !interval.children().get(0).type().hasTimeZone()
                ? Optional.of(ofWholeUnits(interval, (double) Interval.MICROS_PER_DAY))
                : Optional.empty();
    }

    private Bound ofWholeUnits(Expression amount, double unit) {
        return on(amount, call("*", widenedBy(1), constant(unit)));
    }

    private Expression widenedBy(double amount) {
        return RoundedSums.sum(
                List.of(new Term(limit, false, false), new Term(constant(amount), !isUpper, false)),
                isUpper,
                value.type().equals(Type.FLOAT));
    }

    private Bound on(Expression argument, Expression newLimit) {
        return new Bound(argument, isUpper, newLimit);
    }
}
