package dev.tenon.plan.logical;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import java.util.List;

/**
 * Skips {@code offset} rows, and returns at most {@code count}.
 *
 * @param withTies set only by the optimizer, on a limit without an offset, directly above a sort. It then returns every
 *     row that ties with the last one too, and may return all rows.
 */
public record LogicalLimit(LogicalPlan input, long offset, long count, boolean withTies) implements LogicalPlan.Unary {
    /** The count when there is only an offset. */
    public static final long ALL = Long.MAX_VALUE;

    public LogicalLimit(LogicalPlan input, long offset, long count) {
        this(input, offset, count, false);
    }

    @Override
    public List<Column> columns() {
        return input.columns();
    }

    @Override
    public LogicalLimit withInput(LogicalPlan input) {
        return new LogicalLimit(input, offset, count, withTies);
    }

    @Override
    public List<Expression> expressions() {
        return List.of();
    }

    @Override
    public List<Column> definedColumns() {
        return List.of();
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visitLimit(this);
    }
}
