package dev.tenon.plan.physical;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import java.util.List;

/** Skips {@code offset} rows in the order of its input, and returns at most {@code count}. */
public record PhysicalLimit(PhysicalPlan input, long offset, long count, double rows) implements PhysicalPlan.Unary {
    @Override
    public List<Column> columns() {
        return input.columns();
    }

    @Override
    public PhysicalLimit withInput(PhysicalPlan input) {
        return new PhysicalLimit(input, offset, count, rows);
    }

    @Override
    public List<Expression> expressions() {
        return List.of();
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visitLimit(this);
    }
}
