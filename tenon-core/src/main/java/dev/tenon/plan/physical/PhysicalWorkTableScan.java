package dev.tenon.plan.physical;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.plan.RuntimeFilter;
import java.util.List;

/**
 * Reads the rows that pass the filters from the previous iteration of a {@link PhysicalRecursiveUnion}, or from a
 * {@link PhysicalWith} outside the recursion.
 *
 * @param id that of the recursion or the WITH item
 * @param name what EXPLAIN calls those rows
 * @param layout all their columns, in order; {@code columns} and the filters use some of them
 */
public record PhysicalWorkTableScan(
        int id,
        String name,
        String alias,
        List<Column> layout,
        List<Column> columns,
        List<Expression> filters,
        List<RuntimeFilter> runtimeFilters,
        double rows)
        implements PhysicalPlan.NamedLeaf {
    @Override
    public PhysicalWorkTableScan withRuntimeFilters(List<RuntimeFilter> other) {
        return new PhysicalWorkTableScan(id, name, alias, layout, columns, filters, other, rows);
    }

    @Override
    public List<Expression> expressions() {
        return filters;
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visitWorkTableScan(this);
    }
}
