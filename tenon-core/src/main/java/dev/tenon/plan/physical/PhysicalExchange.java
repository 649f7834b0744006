package dev.tenon.plan.physical;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.plan.Movement;
import dev.tenon.plan.RuntimeFilter;
import java.util.List;

/**
 * Reads the output of the tasks of another fragment.
 *
 * @param positions of each column in the output of that fragment
 * @param shown that fragment, at its first reader in a plan for EXPLAIN; otherwise empty
 */
public record PhysicalExchange(
        int fragment,
        Movement movement,
        List<Column> columns,
        List<Integer> positions,
        List<RuntimeFilter> runtimeFilters,
        List<PhysicalPlan> shown,
        double rows)
        implements PhysicalPlan {
    public PhysicalExchange withRuntimeFilters(List<RuntimeFilter> other) {
        return new PhysicalExchange(fragment, movement, columns, positions, other, shown, rows);
    }

    public PhysicalExchange withShownFragment(int number, List<PhysicalPlan> other) {
        return new PhysicalExchange(number, movement, columns, positions, runtimeFilters, other, rows);
    }

    @Override
    public List<PhysicalPlan> inputs() {
        return shown;
    }

    @Override
    public PhysicalExchange withInputs(List<PhysicalPlan> inputs) {
        return withShownFragment(fragment, inputs);
    }

    @Override
    public List<Expression> expressions() {
        return List.of();
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visitExchange(this);
    }
}
