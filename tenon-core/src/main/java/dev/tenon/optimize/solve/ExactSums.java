package dev.tenon.optimize.solve;

import static dev.tenon.optimize.solve.Arithmetic.call;
import static java.util.Objects.requireNonNull;

import dev.tenon.expression.Cast;
import dev.tenon.expression.Column;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Comparison.Operator;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.expression.TypedExpressions;
import dev.tenon.plan.Lists;
import dev.tenon.type.ExactRange;
import dev.tenon.type.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Optional;

/** Compares two sums of integers and decimals in a decimal type that is too wide for either to overflow. */
final class ExactSums {
    private ExactSums() {}

    /**
     * The comparison of the sum of {@code left} with that of {@code right}, which alone has constants. Empty if some term is
     * not exact, or if 38 digits may be too few. A floating-point constant is moved outwards by a unit in its last place, and
     * must not occur in an equality.
     */
    static Optional<Comparison> compare(List<Term> left, Operator operator, List<Term> right) {
        List<Term> constants = Lists.filter(right, Term::isConstant);
        List<Term> others = Lists.filter(right, term -> !term.isConstant());
        List<Type> types =
                Lists.map(Lists.concat(left, others), term -> term.value().type());
        if (!types.stream().allMatch(ExactRange::isExact)
                || !constants.stream().allMatch(term -> Double.isFinite(Arithmetic.valueOf(term.value())))) {
            return Optional.empty();
        }
        int scale = types.stream().mapToInt(Type::scale).max().orElseThrow();
        BigDecimal written =
                constants.stream().map(term -> signedValue(term, operator)).reduce(BigDecimal.ZERO, BigDecimal::add);
        // The variable terms add up to a multiple of the scale's unit, so no sum lies between these two constants.
        boolean roundsDown = operator == Operator.LESS_OR_EQUAL || operator == Operator.GREATER;
        BigDecimal constant = written.setScale(scale, roundsDown ? RoundingMode.FLOOR : RoundingMode.CEILING);
        int wholeDigits = Math.max(
                constant.precision() - scale,
                types.stream().mapToInt(ExactRange::wholeDigits).max().orElseThrow());
        int precision = wholeDigits + types.size() - 1 + scale;
        if (precision > Type.MAX_PRECISION || (operator == Operator.EQUAL && constant.compareTo(written) != 0)) {
            return Optional.empty();
        }
        Type type = Type.decimal(precision, scale);
        Expression bound = sum(others);
        if (constant.signum() != 0) {
            Literal magnitude = new Literal(Type.decimal(Math.max(constant.precision(), scale), scale), constant.abs());
            bound = call(constant.signum() > 0 ? "+" : "-", asDecimal(bound), magnitude);
        }
        Expression value = sum(left);
        if (operator == Operator.EQUAL
                && value instanceof Column column
                && !column.provisional()
                && column.type().scale() == scale) {
            // Indexes and runtime filters need the bare column. A sum that its type cannot hold equals no value of it.
            return Optional.of(new Comparison(operator, column, TypedExpressions.cast(bound, column.type(), true)));
        }
        // The type does not depend on the constant's sign or on its being zero, so that the bounds of a band share
        // their operand.
        return Optional.of(new Comparison(
                operator, TypedExpressions.cast(value, type, false), TypedExpressions.cast(bound, type, false)));
    }

    private static BigDecimal signedValue(Term constant, Operator operator) {
        Literal literal = (Literal) constant.value();
        Number number = (Number) requireNonNull(literal.value());
        BigDecimal value = new BigDecimal(number.toString());
        BigDecimal signed = constant.isSubtracted() ? value.negate() : value;
        if (!literal.type().isFloatingPoint()) {
            return signed;
        }
        double ulp = number instanceof Float single ? Math.ulp(single) : Math.ulp(number.doubleValue());
        return signed.add(BigDecimal.valueOf(operator.isUpperBound() ? ulp : -ulp));
    }

    /** The type of a sum of decimals has a digit more than its operands, so it cannot fail as a sum of integers can. */
    private static Expression sum(List<Term> terms) {
        Term first = terms.get(0);
        Expression sum = first.isSubtracted() ? call("-", asDecimal(first.value())) : first.value();
        for (Term term : terms.subList(1, terms.size())) {
            sum = call(term.isSubtracted() ? "-" : "+", asDecimal(sum), term.value());
        }
        return sum;
    }

    private static Expression asDecimal(Expression value) {
        return value.type().isDecimal()
                ? value
                : new Cast(value, Type.decimal(ExactRange.digits(value.type()), 0), false);
    }
}
