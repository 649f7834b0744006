package dev.tenon.plan.logical;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.Mark;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A correlated join, as for a subquery or LATERAL: the right side may read the columns of the left. The kind is inner,
 * left, left semi, left anti, mark or single. Unnesting removes them all before physical planning.
 *
 * @param correlated the free columns of the right side, computed once
 */
public record LogicalDependentJoin(
        JoinKind kind,
        LogicalPlan left,
        LogicalPlan right,
        Expression condition,
        @Nullable Mark mark,
        Set<Column> correlated,
        List<Column> columns)
        implements LogicalPlan {
    public LogicalDependentJoin(
            JoinKind kind, LogicalPlan left, LogicalPlan right, Expression condition, @Nullable Mark mark) {
        this(
                kind,
                left,
                right,
                condition,
                mark,
                LogicalPlans.freeColumns(right),
                LogicalJoin.outputColumns(kind, left, right, mark));
    }

    @Override
    public List<LogicalPlan> inputs() {
        return List.of(left, right);
    }

    @Override
    public LogicalDependentJoin withInputs(List<LogicalPlan> inputs) {
        return new LogicalDependentJoin(kind, inputs.get(0), inputs.get(1), condition, mark);
    }

    @Override
    public List<Expression> expressions() {
        return mark == null ? List.of(condition) : List.of(condition, mark.test());
    }

    @Override
    public List<Column> definedColumns() {
        return mark == null ? List.of() : List.of(mark.column());
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visitDependentJoin(this);
    }
}
