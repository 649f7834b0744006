package dev.tenon.optimize.join.multiway;

import dev.tenon.expression.Column;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Comparison.Operator;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.optimize.filter.RuntimeFilterPlacement;
import dev.tenon.optimize.join.graph.JoinGraph;
import dev.tenon.optimize.tree.Conditions;
import dev.tenon.optimize.tree.TryExpressions;
import java.util.Optional;

/**
 * An equality between two keys, each of one relation. A multiway join computes a key for every row of its relation, where a
 * binary join may have seen only the rows that had partners, so no key can fail.
 */
record KeyEquality(Expression left, Expression right, boolean matchesNull) {
    static Optional<KeyEquality> of(Expression condition, JoinGraph graph) {
        if (!(condition instanceof Comparison comparison)
                || (comparison.operator() != Operator.EQUAL && comparison.operator() != Operator.NOT_DISTINCT)) {
            return Optional.empty();
        }
        long left = relationsOf(comparison.left(), graph);
        long right = relationsOf(comparison.right(), graph);
        if (Long.bitCount(left) != 1 || Long.bitCount(right) != 1 || left == right) {
            return Optional.empty();
        }
        boolean matchesNull = comparison.operator() == Operator.NOT_DISTINCT;
        return key(comparison.left(), matchesNull)
                .flatMap(one ->
                        key(comparison.right(), matchesNull).map(other -> new KeyEquality(one, other, matchesNull)));
    }

    static long relationsOf(Expression expression, JoinGraph graph) {
        long relations = 0;
        for (Column column : Expressions.columnsOf(expression)) {
            relations |= graph.relationOf(column);
        }
        return relations;
    }

    /** The operand without a cast that only widens an integer, since all widths are held alike. */
    static Expression unwrapped(Expression operand) {
        return RuntimeFilterPlacement.filteredColumn(operand)
                .map(Expression.class::cast)
                .orElse(operand);
    }

    private static Optional<Expression> key(Expression operand, boolean matchesNull) {
        if (Conditions.isHarmless(operand)) {
            return Optional.of(unwrapped(operand));
        }
        // A key that is out of range must match nothing.
        return matchesNull ? Optional.empty() : TryExpressions.ofArithmetic(operand);
    }
}
