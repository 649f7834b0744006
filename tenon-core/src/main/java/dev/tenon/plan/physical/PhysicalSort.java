package dev.tenon.plan.physical;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.plan.SortKey;
import dev.tenon.plan.logical.LogicalLimit;
import java.util.List;

/** A sort or top-N: skips {@code offset} rows and keeps {@code count}, which may be {@link LogicalLimit#ALL}. */
public record PhysicalSort(PhysicalPlan input, List<SortKey> keys, long offset, long count, double rows)
        implements PhysicalPlan.Unary {
    @Override
    public List<Column> columns() {
        return input.columns();
    }

    @Override
    public PhysicalSort withInput(PhysicalPlan input) {
        return new PhysicalSort(input, keys, offset, count, rows);
    }

    @Override
    public List<Expression> expressions() {
        return List.of();
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visitSort(this);
    }
}
