package dev.tenon.plan.logical;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.plan.SortKey;
import java.util.List;

/** ORDER BY. The projections, filters and limits above it preserve the order. */
public record LogicalSort(LogicalPlan input, List<SortKey> keys) implements LogicalPlan.Unary {
    @Override
    public List<Column> columns() {
        return input.columns();
    }

    @Override
    public LogicalSort withInput(LogicalPlan input) {
        return new LogicalSort(input, keys);
    }

    @Override
    public List<Expression> expressions() {
        return keys.stream().<Expression>map(SortKey::column).toList();
    }

    @Override
    public List<Column> definedColumns() {
        return List.of();
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visitSort(this);
    }
}
