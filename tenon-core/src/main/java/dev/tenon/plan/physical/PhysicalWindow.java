package dev.tenon.plan.physical;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.plan.SortKey;
import dev.tenon.plan.WindowCall;
import dev.tenon.plan.logical.LogicalLimit;
import java.util.List;
import java.util.stream.Stream;

/**
 * Window functions. It requires no input order and promises no output order. No aggregate is DISTINCT.
 *
 * @param top rows after the first {@code top} of a partition may be dropped; {@link LogicalLimit#ALL} keeps all
 */
public record PhysicalWindow(
        PhysicalPlan input, List<Column> partition, List<SortKey> order, List<WindowCall> calls, long top, double rows)
        implements PhysicalPlan.Unary {
    @Override
    public List<Column> columns() {
        return Stream.concat(input.columns().stream(), calls.stream().map(WindowCall::column))
                .toList();
    }

    @Override
    public PhysicalWindow withInput(PhysicalPlan input) {
        return new PhysicalWindow(input, partition, order, calls, top, rows);
    }

    @Override
    public List<Expression> expressions() {
        return calls.stream().flatMap(call -> call.expressions().stream()).toList();
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visitWindow(this);
    }
}
