package dev.tenon.plan.physical;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import java.util.List;

/** Rows of constant expressions. */
public record PhysicalValues(List<Column> columns, List<List<Expression>> values, double rows)
        implements PhysicalPlan.Leaf {
    @Override
    public List<Expression> expressions() {
        return values.stream().flatMap(List::stream).toList();
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visitValues(this);
    }
}
