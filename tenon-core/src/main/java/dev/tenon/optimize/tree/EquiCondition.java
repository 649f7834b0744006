package dev.tenon.optimize.tree;

import dev.tenon.expression.Column;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Comparison.Operator;
import dev.tenon.expression.Expression;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** A deterministic equality between the two sides of a join. Each operand reads columns of its own side only. */
public record EquiCondition(Expression left, Expression right, boolean matchesNull) {
    /** Matches such an equality. A column that is not the left side's counts as the right side's. */
    public static Optional<EquiCondition> of(Expression condition, Predicate<Column> isLeft) {
        return Conditions.acrossJoin(condition, isLeft)
                .filter(test -> test.operator() == Operator.EQUAL || test.operator() == Operator.NOT_DISTINCT)
                .map(test -> new EquiCondition(test.left(), test.right(), test.operator() == Operator.NOT_DISTINCT));
    }

    /** Those of the conditions that are such equalities. */
    public static List<EquiCondition> among(List<Expression> conditions, Predicate<Column> isLeft) {
        List<EquiCondition> equalities = new ArrayList<>();
        conditions.forEach(condition -> of(condition, isLeft).ifPresent(equalities::add));
        return equalities;
    }

    public EquiCondition mirrored() {
        return new EquiCondition(/* left= */ right, /* right= */ left, matchesNull);
    }

    public Expression condition() {
        return new Comparison(matchesNull ? Operator.NOT_DISTINCT : Operator.EQUAL, left, right);
    }
}
