package dev.tenon.plan.logical;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.Mark;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A join of any kind whose sides are independent.
 *
 * @param mark present only for a mark join
 * @param fixedOrder STRAIGHT_JOIN: the inputs are not reordered
 * @param columns derived from the other components, and stored so that reading them does not walk a chain of joins
 */
public record LogicalJoin(
        JoinKind kind,
        LogicalPlan left,
        LogicalPlan right,
        Expression condition,
        @Nullable Mark mark,
        boolean fixedOrder,
        List<Column> columns)
        implements LogicalPlan {
    public LogicalJoin(
            JoinKind kind,
            LogicalPlan left,
            LogicalPlan right,
            Expression condition,
            @Nullable Mark mark,
            boolean fixedOrder) {
        this(kind, left, right, condition, mark, fixedOrder, outputColumns(kind, left, right, mark));
    }

    public LogicalJoin(JoinKind kind, LogicalPlan left, LogicalPlan right, Expression condition) {
        this(kind, left, right, condition, null, false);
    }

    @Override
    public List<LogicalPlan> inputs() {
        return List.of(left, right);
    }

    @Override
    public LogicalJoin withInputs(List<LogicalPlan> inputs) {
        return new LogicalJoin(kind, inputs.get(0), inputs.get(1), condition, mark, fixedOrder);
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
        return visitor.visitJoin(this);
    }

    static List<Column> outputColumns(JoinKind kind, LogicalPlan left, LogicalPlan right, @Nullable Mark mark) {
        List<Column> columns = new ArrayList<>(kind.outputsLeft() ? left.columns() : List.of());
        if (kind.outputsRight()) {
            columns.addAll(right.columns());
        }
        if (mark != null) {
            columns.add(mark.column());
        }
        return Collections.unmodifiableList(columns);
    }
}
