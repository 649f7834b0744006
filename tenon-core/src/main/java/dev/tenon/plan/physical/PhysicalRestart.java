package dev.tenon.plan.physical;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import java.util.List;

/**
 * Runs its inputs one after another until one gives at least {@code minRows} rows, and returns the rows of that one, or
 * else of the last, in their order. The inputs after it never run. All inputs have the same columns.
 */
public record PhysicalRestart(List<PhysicalPlan> inputs, long minRows, double rows) implements PhysicalPlan {
    @Override
    public List<Column> columns() {
        return inputs.get(0).columns();
    }

    @Override
    public PhysicalRestart withInputs(List<PhysicalPlan> inputs) {
        return new PhysicalRestart(inputs, minRows, rows);
    }

    @Override
    public List<Expression> expressions() {
        return List.of();
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visitRestart(this);
    }
}
