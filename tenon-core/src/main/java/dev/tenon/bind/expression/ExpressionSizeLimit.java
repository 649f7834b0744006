package dev.tenon.bind.expression;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.expression.Expression;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/**
 * Limits the size of an expression that is about to be used in several places, such as an alias or the operand of
 * BETWEEN. Later stages walk each use separately, so nested reuse would take exponential time.
 */
final class ExpressionSizeLimit {
    private static final int MAX_REPEATED_OPERATORS = 10_000;

    private final Set<Expression> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    private int repeated;

    private ExpressionSizeLimit() {}

    static Expression bounded(Expression value) {
        new ExpressionSizeLimit().walk(value);
        return value;
    }

    private void walk(Expression part) {
        List<Expression> children = part.children();
        if (!children.isEmpty() && !seen.add(part) && ++repeated > MAX_REPEATED_OPERATORS) {
            throw new TenonException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "Written out, this value repeats more than " + MAX_REPEATED_OPERATORS
                            + " operators; compute a part of it in a subquery");
        }
        for (Expression child : children) {
            walk(child);
        }
    }
}
