package dev.tenon.optimize.solve;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import java.util.Set;

/** The two sides of a join that a condition is solved for. A column that is not the left side's is the right side's. */
record Sides(Set<Column> left) {
    boolean readsLeft(Expression expression) {
        return Expressions.anyNode(expression, part -> part instanceof Column && left.contains(part));
    }

    boolean readsRight(Expression expression) {
        return Expressions.anyNode(expression, part -> part instanceof Column && !left.contains(part));
    }

    boolean readsBoth(Expression expression) {
        return readsLeft(expression) && readsRight(expression);
    }
}
