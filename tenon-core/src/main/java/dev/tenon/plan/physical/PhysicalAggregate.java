package dev.tenon.plan.physical;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.plan.AggregateCall;
import java.util.List;
import java.util.stream.Stream;

/**
 * A hash aggregation. No aggregate is DISTINCT.
 *
 * @param partial whether it may return a group several times, for a final aggregation to merge; it then ends its fragment
 */
public record PhysicalAggregate(
        PhysicalPlan input, List<Column> keys, List<AggregateCall> aggregates, boolean partial, double rows)
        implements PhysicalPlan.Unary {
    public PhysicalAggregate(PhysicalPlan input, List<Column> keys, List<AggregateCall> aggregates, double rows) {
        this(input, keys, aggregates, false, rows);
    }

    @Override
    public List<Column> columns() {
        return Stream.concat(keys.stream(), aggregates.stream().map(AggregateCall::column))
                .toList();
    }

    @Override
    public PhysicalAggregate withInput(PhysicalPlan input) {
        return new PhysicalAggregate(input, keys, aggregates, partial, rows);
    }

    @Override
    public List<Expression> expressions() {
        return aggregates.stream().flatMap(call -> call.expressions().stream()).toList();
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visitAggregate(this);
    }
}
