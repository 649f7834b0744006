package dev.tenon.optimize.join.graph;

import dev.tenon.expression.Expression;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.Mark;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A join of a {@link JoinGraph} that does not freely commute and associate: a non-inner join, or one whose order is
 * fixed.
 *
 * @param left the relations that its left input must have: those that its condition reads
 * @param right all relations of its right input as written
 * @param fixed whether the right input must be the build side
 * @param rejectsNullLeft whether its condition rejects a row in which all left columns that it reads are NULL
 */
public record DirectedJoin(
        JoinKind kind,
        long left,
        long right,
        List<Expression> conditions,
        @Nullable Mark mark,
        boolean fixed,
        boolean rejectsNullLeft) {
    long relations() {
        return left | right;
    }

    /** Whether every legal tree of these relations contains this join. */
    boolean isDoneIn(long set) {
        return (relations() & ~set) == 0;
    }

    boolean joins(long leftInput, long rightInput) {
        return (left & ~leftInput) == 0 && (right & ~rightInput) == 0;
    }
}
