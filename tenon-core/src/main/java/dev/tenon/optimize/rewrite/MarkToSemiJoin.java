package dev.tenon.optimize.rewrite;

import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Not;
import dev.tenon.optimize.tree.Lists;
import dev.tenon.optimize.tree.PlanProperties;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.Mark;
import dev.tenon.plan.logical.LogicalJoin;
import java.util.List;
import java.util.Optional;

/**
 * Lets a join drop the rows that a filter on its mark would drop.
 *
 * <pre>
 * Filter[m]      R MARK JOIN S, m = test   =>   R SEMI JOIN S ON test
 * Filter[NOT m]  R MARK JOIN S, m = test   =>   R ANTI JOIN S ON test
 * </pre>
 *
 * The second holds only for a test that is never unknown: {@code 1 NOT IN (NULL)} drops a row that has no match.
 *
 * @param mark the value that the mark has in every row that is left, for whoever else reads it
 */
record MarkToSemiJoin(LogicalJoin join, Assignment mark) {
    /** The join that does the work of one of these conditions, which all its rows must meet. */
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

    /** What is still to be tested of the conditions. */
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
