package dev.tenon.optimize.tree;

import static dev.tenon.expression.Expressions.columnsOf;

import dev.tenon.expression.Column;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Comparison.Operator;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** A deterministic equality of which each operand reads some columns of one side of a join, and none of the other. */
public record Equality(Expression left, Expression right, boolean matchesNull) {
    /** The condition as such an equality. Any column that is not the left side's counts as the right side's. */
    public static Optional<Equality> of(Expression condition, Predicate<Column> isLeft) {
        if (!(condition instanceof Comparison comparison)
                || (comparison.operator() != Operator.EQUAL && comparison.operator() != Operator.NOT_DISTINCT)
                || !Expressions.isDeterministic(condition)) {
            return Optional.empty();
        }
        Equality written =
                new Equality(comparison.left(), comparison.right(), comparison.operator() == Operator.NOT_DISTINCT);
        if (isWithin(written.left, isLeft) && isWithin(written.right, isLeft.negate())) {
            return Optional.of(written);
        }
        return isWithin(written.right, isLeft) && isWithin(written.left, isLeft.negate())
                ? Optional.of(written.mirrored())
                : Optional.empty();
    }

    /** Those of the conditions that are such equalities. */
    public static List<Equality> among(List<Expression> conditions, Predicate<Column> isLeft) {
        List<Equality> equalities = new ArrayList<>();
        conditions.forEach(condition -> of(condition, isLeft).ifPresent(equalities::add));
        return equalities;
    }

    public Equality mirrored() {
        return new Equality(/* left= */ right, /* right= */ left, matchesNull);
    }

    public Expression condition() {
        return new Comparison(matchesNull ? Operator.NOT_DISTINCT : Operator.EQUAL, left, right);
    }

    private static boolean isWithin(Expression operand, Predicate<Column> side) {
        if (operand instanceof Column column) {
            return side.test(column);
        }
        Set<Column> read = columnsOf(operand);
        return !read.isEmpty() && read.stream().allMatch(side);
    }
}
