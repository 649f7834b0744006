package dev.tenon.plan.physical;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.plan.SortKey;
import dev.tenon.plan.logical.LogicalLimit;
import java.util.List;

/**
 * A sort or top-N: skips {@code offset} rows and keeps {@code count}, which may be {@link LogicalLimit#ALL}.
 *
 * @param withTies whether it also keeps every row that ties with the last one. It then has no offset.
 */
public record PhysicalSort(
        PhysicalPlan input, List<SortKey> keys, long offset, long count, boolean withTies, double rows)
        implements PhysicalPlan.Unary {
    public PhysicalSort(PhysicalPlan input, List<SortKey> keys, long offset, long count, double rows) {
        this(input, keys, offset, count, false, rows);
    }

    @Override
    public List<Column> columns() {
        return input.columns();
    }

    @Override
    public PhysicalSort withInput(PhysicalPlan input) {
        return new PhysicalSort(input, keys, offset, count, withTies, rows);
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
