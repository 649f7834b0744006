package dev.tenon.optimize.solve;

import static dev.tenon.expression.Expressions.functionOf;

import dev.tenon.expression.Case;
import dev.tenon.expression.Cast;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.plan.Lists;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Matches the ways to write a distance. There is no {@code abs} of an interval, so timestamps need the longer ones. */
final class Distances {
    private Distances() {}

    /** The argument of {@code abs}; or {@code a - b} for {@code greatest(a - b, b - a)} and {@code if(a > b, a - b, b - a)}. */
    static Optional<Expression> signed(Expression value) {
        List<Expression> operands = value.children();
        if (functionOf(value).equals("abs")) {
            return Optional.of(operands.get(0));
        } else if (functionOf(value).equals("greatest") && operands.size() == 2) {
            return Optional.of(operands.get(0)).filter(first -> areOpposite(first, operands.get(1)));
        } else if (value instanceof Case choice
                && choice.branches().size() == 1
                && choice.branches().get(0).condition() instanceof Comparison test
                && test.operator().isInequality()) {
            Comparison descending = test.operator().isUpperBound() ? test.mirrored() : test;
            return Optional.of(choice.branches().get(0).result())
                    .filter(result -> areOpposite(result, choice.otherwise()))
                    .filter(result -> result.children().equals(descending.children()));
        }
        return Optional.empty();
    }

    /** Whether it is {@code greatest(a, b) - least(a, b)}, which is their distance unless one of them is NULL. */
    static boolean isSpread(Expression value) {
        List<Expression> operands = value.children();
        return functionOf(value).equals("-")
                && Lists.map(operands, Expressions::functionOf).equals(List.of("greatest", "least"))
                && operands.get(0).children().size() == 2
                && operands.get(0)
                        .type()
                        .equals(operands.get(0).children().get(0).type())
                && Set.copyOf(operands.get(0).children())
                        .equals(Set.copyOf(operands.get(1).children()));
    }

    /** The distance of the two operands of a {@linkplain #isSpread spread}. */
    static Expression ofSpread(Expression spread) {
        List<Expression> ends = spread.children().get(0).children();
        return Arithmetic.call(
                "greatest", spread.withChildren(ends), spread.withChildren(List.of(ends.get(1), ends.get(0))));
    }

    static boolean isSquare(Expression value) {
        List<Expression> operands = value.children();
        return switch (functionOf(value)) {
            case "*" -> value.type().isNumeric() && operands.get(0).equals(operands.get(1));
            case "power" -> Arithmetic.valueOf(operands.get(1)) == 2;
            default -> false;
        };
    }

    /** NaN counts as positive, as it does in comparisons. */
    static boolean isNeverNegative(Expression value) {
        if (isSquare(value) || signed(value).isPresent() || Arithmetic.isPositive(value)) {
            return true;
        }
        return switch (functionOf(value)) {
            case "sqrt" -> true;
            case "+", "*" -> value.children().stream().allMatch(Distances::isNeverNegative);
            default -> value instanceof Cast cast && cast.input().type().isNumeric() && isNeverNegative(cast.input());
        };
    }

    private static boolean areOpposite(Expression one, Expression other) {
        List<Expression> operands = one.children();
        return functionOf(one).equals("-")
                && functionOf(other).equals("-")
                && operands.size() == 2
                && other.children().equals(List.of(operands.get(1), operands.get(0)));
    }
}
