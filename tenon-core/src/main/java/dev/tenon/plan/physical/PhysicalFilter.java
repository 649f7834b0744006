package dev.tenon.plan.physical;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import java.util.List;

/** Keeps the rows for which the condition is true. */
public record PhysicalFilter(PhysicalPlan input, Expression condition, double rows) implements PhysicalPlan.Unary {
    @Override
    public List<Column> columns() {
        return input.columns();
    }

    @Override
    public PhysicalFilter withInput(PhysicalPlan input) {
        return new PhysicalFilter(input, condition, rows);
    }

    @Override
    public List<Expression> expressions() {
        return List.of(condition);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visitFilter(this);
    }
}
