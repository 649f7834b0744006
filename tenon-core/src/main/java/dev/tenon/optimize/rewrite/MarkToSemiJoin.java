package dev.tenon.optimize.rewrite;

import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Not;
import dev.tenon.optimize.tree.PlanProperties;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.Lists;
import dev.tenon.plan.Mark;
import dev.tenon.plan.logical.LogicalJoin;
import java.util.List;
import java.util.Optional;

/**
 * Turns a mark join with a filter on its mark into a semi or anti join.
 *
 * <pre>
 * Filter[m]      R MARK JOIN S, m = test   =>   R SEMI JOIN S ON test
 * Filter[NOT m]  R MARK JOIN S, m = test   =>   R ANTI JOIN S ON test
 * </pre>
 *
 * The second holds only for a test that is never unknown: {@code 1 NOT IN (NULL)} drops a row that has no match.
 *
 * @param mark the mark's constant value in the remaining rows, for any other expression that reads it
 */
record MarkToSemiJoin(LogicalJoin join, Assignment mark) {
    /** Converts the join if one of the conditions, which filter its output, is its mark or the negation. */
    static Optional<MarkToSemiJoin> of(LogicalJoin join, List<Expression> conditions) {
        Mark mark = join.mark();
        if (mark == null) {
            return Optional.empty();
        } else if (conditions.contains(mark.column())) {
            return Optional.of(convert(join, mark, JoinKind.LEFT_SEMI, Literal.TRUE));
        } else if (conditions.contains(new Not(mark.column()))
                && PlanProperties.isNeverNull(mark.test(), join.inputs())) {
            return Optional.of(convert(join, mark, JoinKind.LEFT_ANTI, Literal.FALSE));
        }
        return Optional.empty();
    }

    /** The conditions that the new join does not enforce. */
    List<Expression> remaining(List<Expression> conditions) {
        Expression absorbed = join.kind() == JoinKind.LEFT_SEMI ? mark.column() : new Not(mark.column());
        return Lists.filter(conditions, condition -> !condition.equals(absorbed));
    }

    private static MarkToSemiJoin convert(LogicalJoin join, Mark mark, JoinKind kind, Literal value) {
        Expression condition = Expressions.and(List.of(join.condition(), mark.test()));
        return new MarkToSemiJoin(
                new LogicalJoin(kind, join.left(), join.right(), condition, null, join.fixedOrder()),
                new Assignment(mark.column(), value));
    }
}
