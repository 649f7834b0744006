package dev.tenon.plan.logical;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.plan.AggregateCall;
import java.util.List;
import java.util.stream.Stream;

/** Returns one row per group: its keys, then its aggregates. Without keys there is exactly one row. */
public record LogicalAggregate(LogicalPlan input, List<Column> keys, List<AggregateCall> aggregates)
        implements LogicalPlan.Unary {
    @Override
    public List<Column> columns() {
        return Stream.concat(keys.stream(), aggregates.stream().map(AggregateCall::column))
                .toList();
    }

    @Override
    public LogicalAggregate withInput(LogicalPlan input) {
        return new LogicalAggregate(input, keys, aggregates);
    }

    @Override
    public List<Expression> expressions() {
        return Stream.concat(keys.stream(), aggregates.stream().flatMap(call -> call.expressions().stream()))
                .toList();
    }

    @Override
    public List<Column> definedColumns() {
        return aggregates.stream().map(AggregateCall::column).toList();
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visitAggregate(this);
    }
}
