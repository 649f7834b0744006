package dev.tenon.plan.logical;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import java.util.List;

/** Keeps the rows for which the condition is true. */
public record LogicalFilter(LogicalPlan input, Expression condition) implements LogicalPlan.Unary {
    @Override
    public List<Column> columns() {
        return input.columns();
    }

    @Override
    public LogicalFilter withInput(LogicalPlan input) {
        return new LogicalFilter(input, condition);
    }

    @Override
    public List<Expression> expressions() {
        return List.of(condition);
    }

    @Override
    public List<Column> definedColumns() {
        return List.of();
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visitFilter(this);
    }
}
