package dev.tenon.plan.physical;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.plan.RuntimeFilter;
import java.util.List;

/**
 * Reads the materialized definition of the {@link PhysicalWith} that has this id.
 *
 * @param sources the column of the definition for each output column
 */
public record PhysicalSharedScan(
        int id,
        String alias,
        List<Column> columns,
        List<Column> sources,
        List<RuntimeFilter> runtimeFilters,
        double rows)
        implements PhysicalPlan.NamedLeaf {
    @Override
    public PhysicalSharedScan withRuntimeFilters(List<RuntimeFilter> other) {
        return new PhysicalSharedScan(id, alias, columns, sources, other, rows);
    }

    @Override
    public List<Expression> expressions() {
        return List.of();
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visitSharedScan(this);
    }
}
