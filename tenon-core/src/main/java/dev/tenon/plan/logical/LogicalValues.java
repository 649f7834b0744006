package dev.tenon.plan.logical;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import java.util.List;

/** Rows of constant expressions. One row with no columns stands for a missing FROM. */
public record LogicalValues(List<Column> columns, List<List<Expression>> rows) implements LogicalPlan.Leaf {
    @Override
    public List<Expression> expressions() {
        return rows.stream().flatMap(List::stream).toList();
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visitValues(this);
    }
}
