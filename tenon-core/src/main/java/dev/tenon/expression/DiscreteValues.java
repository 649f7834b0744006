package dev.tenon.expression;

import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Derives the finite set of values that conditions allow for a column, from {@code =}, IN and IS NULL under AND and OR.
 */
public final class DiscreteValues {
    private DiscreteValues() {}

    /**
     * The shortest derivable list of constants, possibly including NULL, that contains the column's value in every row
     * that passes all conditions. Empty if the conditions give no such list.
     */
    public static Optional<List<Expression>> of(Column column, List<Expression> conditions) {
        return conditions.stream()
                .flatMap(condition -> of(column, condition).stream())
                .min(Comparator.comparingInt(List::size));
    }

    /** As {@link #of}, if none is a {@link Parameter}. */
    public static Optional<Vector> asVector(Column column, List<Expression> conditions) {
        return of(column, conditions)
                .filter(DiscreteValues::areKnown)
                .map(values -> Vectors.of(
                        column.type(),
                        values.stream().map(value -> ((Literal) value).value()).toList()));
    }

    private static boolean areKnown(List<Expression> values) {
        return values.stream().allMatch(Literal.class::isInstance);
    }

    private static Optional<List<Expression>> of(Column column, Expression condition) {
        if (condition instanceof And) {
            return of(column, condition.children());
        } else if (condition instanceof Or) {
            List<Optional<List<Expression>>> arms =
                    condition.children().stream().map(arm -> of(column, arm)).toList();
            // Two parameters may be equal, and each value must be listed once.
            return !arms.stream()
                            .allMatch(
                                    arm -> arm.filter(DiscreteValues::areKnown).isPresent())
                    ? Optional.empty()
                    : Optional.of(arms.stream()
                            .flatMap(Optional::stream)
                            .flatMap(List::stream)
                            .distinct()
                            .toList());
        } else if (condition instanceof InList list && list.input().equals(column)) {
            return Optional.of(List.copyOf(list.constants()));
        } else if (condition instanceof IsNull test && test.input().equals(column)) {
            return Optional.of(List.of(Literal.nullOf(column.type())));
        }
        return condition instanceof Comparison comparison
                        && (comparison.operator() == Comparison.Operator.EQUAL
                                || comparison.operator() == Comparison.Operator.NOT_DISTINCT)
                        && comparison.left().equals(column)
                        && Expressions.isConstant(comparison.right())
                ? Optional.of(List.of(comparison.right()))
                : Optional.empty();
    }
}
