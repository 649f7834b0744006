package dev.tenon.plan.physical;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.plan.RuntimeFilter;
import java.util.List;

/**
 * Runs {@code anchor}, then {@code step} until an iteration returns no rows, and returns the rows that pass the filters.
 * The filters apply to the output only, never to the work table. The two subplans run as queries of their own.
 *
 * @param id that of the {@link PhysicalWorkTableScan}s in the step
 * @param layout all columns of the work table, in order; {@code columns} and the filters use some of them
 */
public record PhysicalRecursiveUnion(
        int id,
        String alias,
        boolean distinct,
        PhysicalPlan anchor,
        PhysicalPlan step,
        List<Column> layout,
        List<Column> columns,
        List<Expression> filters,
        List<RuntimeFilter> runtimeFilters,
        double rows)
        implements PhysicalPlan.NamedLeaf {
    @Override
    public List<PhysicalPlan> subplans() {
        return List.of(anchor, step);
    }

    @Override
    public PhysicalRecursiveUnion withRuntimeFilters(List<RuntimeFilter> other) {
        return new PhysicalRecursiveUnion(id, alias, distinct, anchor, step, layout, columns, filters, other, rows);
    }

    @Override
    public List<Expression> expressions() {
        return filters;
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visitRecursiveUnion(this);
    }
}
