package dev.tenon.plan.physical;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.plan.RuntimeFilter;
import dev.tenon.plan.SortKey;
import dev.tenon.plan.logical.LogicalLimit;
import java.util.List;

/**
 * A sort or top-N: skips {@code offset} rows and keeps {@code count}, which may be {@link LogicalLimit#ALL}.
 *
 * @param withTies whether it also keeps every row that ties with the last one. It then has no offset.
 * @param runtimeFilters the bound of a top-N, if scans below apply it. They do not wait for it.
 */
public record PhysicalSort(
        PhysicalPlan input,
        List<SortKey> keys,
        long offset,
        long count,
        boolean withTies,
        List<RuntimeFilter> runtimeFilters,
        double rows)
        implements PhysicalPlan.Unary {
    /** With a greater limit, keeping only the best rows so far costs more than it saves. */
    private static final int MAX_TOP_ROWS = 1 << 17;

    public PhysicalSort(PhysicalPlan input, List<SortKey> keys, long offset, long count, double rows) {
        this(input, keys, offset, count, false, rows);
    }

    public PhysicalSort(
            PhysicalPlan input, List<SortKey> keys, long offset, long count, boolean withTies, double rows) {
        this(input, keys, offset, count, withTies, List.of(), rows);
    }

    /** Whether it wants so few rows that it keeps only the best ones so far, and so has a bound. */
    public boolean keepsFewRows() {
        return count <= MAX_TOP_ROWS - offset && !keys.isEmpty();
    }

    public PhysicalSort withRuntimeFilters(List<RuntimeFilter> other) {
        return new PhysicalSort(input, keys, offset, count, withTies, other, rows);
    }

    @Override
    public List<Column> columns() {
        return input.columns();
    }

    @Override
    public PhysicalSort withInput(PhysicalPlan input) {
        return new PhysicalSort(input, keys, offset, count, withTies, runtimeFilters, rows);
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
