package dev.tenon.optimize.solve;

import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;

/**
 * One term of a {@link LinearForm}.
 *
 * @param ofGreater whether it comes from the greater operand of the comparison. NaN is the greatest number, so a NaN
 *     there makes the comparison true, and in the lesser operand it does not.
 */
record Term(Expression value, boolean isSubtracted, boolean ofGreater) {
    boolean isConstant() {
        return value instanceof Literal;
    }

    boolean passesIfNaN() {
        return ofGreater && value.type().isFloatingPoint();
    }

    Term with(Expression other) {
        return new Term(other, isSubtracted, ofGreater);
    }

    Term negated() {
        return new Term(value, !isSubtracted, ofGreater);
    }
}
