package dev.tenon.plan.physical;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import java.util.List;

/** DISTRIBUTE BY. On a cluster it becomes a {@link PhysicalExchange}; elsewhere rows pass through. */
public record PhysicalDistribute(PhysicalPlan input, List<Column> keys, double rows) implements PhysicalPlan.Unary {
    @Override
    public List<Column> columns() {
        return input.columns();
    }

    @Override
    public PhysicalDistribute withInput(PhysicalPlan input) {
        return new PhysicalDistribute(input, keys, rows);
    }

    @Override
    public List<Expression> expressions() {
        return List.of();
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visitDistribute(this);
    }
}
