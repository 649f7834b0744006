package dev.tenon.plan.physical;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.plan.RuntimeFilter;
import java.util.List;

/**
 * The part of a distributed plan that the tasks of one stage run, each on its share of the scans and exchanges.
 *
 * @param tasks 0 if the driver runs it
 * @param runtimeFilters built from the rows of all its tasks
 */
public record PhysicalFragment(
        int number, PhysicalPlan input, int tasks, List<RuntimeFilter> runtimeFilters, double rows)
        implements PhysicalPlan.Unary {
    @Override
    public List<Column> columns() {
        return input.columns();
    }

    @Override
    public PhysicalFragment withInput(PhysicalPlan input) {
        return new PhysicalFragment(number, input, tasks, runtimeFilters, rows);
    }

    @Override
    public List<Expression> expressions() {
        return List.of();
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visitFragment(this);
    }
}
