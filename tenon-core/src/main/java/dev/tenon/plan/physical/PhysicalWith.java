package dev.tenon.plan.physical;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.plan.RuntimeFilter;
import java.util.List;

/**
 * Materializes {@code definition} once for the {@link PhysicalSharedScan}s in {@code body}, and returns the rows of the body.
 *
 * @param runtimeFilters built from the definition, for scans in the body
 */
public record PhysicalWith(
        int id,
        String name,
        PhysicalPlan definition,
        List<RuntimeFilter> runtimeFilters,
        PhysicalPlan body,
        double rows)
        implements PhysicalPlan {
    @Override
    public List<Column> columns() {
        return body.columns();
    }

    @Override
    public List<PhysicalPlan> inputs() {
        return List.of(definition, body);
    }

    @Override
    public PhysicalWith withInputs(List<PhysicalPlan> inputs) {
        return new PhysicalWith(id, name, inputs.get(0), runtimeFilters, inputs.get(1), rows);
    }

    @Override
    public List<Expression> expressions() {
        return List.of();
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visitWith(this);
    }
}
