package dev.tenon.plan.physical;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import java.util.List;

/** UNION ALL. The inputs' columns match the output columns by position. */
public record PhysicalUnionAll(List<PhysicalPlan> inputs, List<Column> columns, double rows) implements PhysicalPlan {
    @Override
    public PhysicalUnionAll withInputs(List<PhysicalPlan> inputs) {
        return new PhysicalUnionAll(inputs, columns, rows);
    }

    @Override
    public List<Expression> expressions() {
        return List.of();
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visitUnionAll(this);
    }
}
