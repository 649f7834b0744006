package dev.tenon.plan.logical;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import java.util.List;

/** DISTRIBUTE BY. The rows are unchanged; on a cluster, those with equal keys go to one task. */
public record LogicalDistribute(LogicalPlan input, List<Column> keys) implements LogicalPlan.Unary {
    @Override
    public List<Column> columns() {
        return input.columns();
    }

    @Override
    public LogicalDistribute withInput(LogicalPlan input) {
        return new LogicalDistribute(input, keys);
    }

    @Override
    public List<Expression> expressions() {
        return List.copyOf(keys);
    }

    @Override
    public List<Column> definedColumns() {
        return List.of();
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visitDistribute(this);
    }
}
