package dev.tenon.plan.logical;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.JoinSearch;
import java.util.List;

/**
 * Joins each left row to the nearest right row that has equal keys and satisfies the one inequality. The kind is inner
 * or left, and the left is the probe side of the search. No rewrite may filter the right side: another row would become
 * the nearest.
 */
public record LogicalAsOfJoin(JoinKind kind, LogicalPlan left, LogicalPlan right, JoinSearch search)
        implements LogicalPlan {
    @Override
    public List<Column> columns() {
        return LogicalJoin.outputColumns(kind, left, right, null);
    }

    @Override
    public List<LogicalPlan> inputs() {
        return List.of(left, right);
    }

    @Override
    public LogicalAsOfJoin withInputs(List<LogicalPlan> inputs) {
        return new LogicalAsOfJoin(kind, inputs.get(0), inputs.get(1), search);
    }

    @Override
    public List<Expression> expressions() {
        return List.copyOf(search.columns());
    }

    @Override
    public List<Column> definedColumns() {
        return List.of();
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visitAsOfJoin(this);
    }
}
