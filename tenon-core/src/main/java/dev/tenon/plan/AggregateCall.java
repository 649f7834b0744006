package dev.tenon.plan;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.function.AggregateFunction;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;

/** One aggregate, over the rows for which {@code filter} is true. Arguments have the function's parameter type. */
public record AggregateCall(
        Column column, AggregateFunction function, List<Expression> arguments, boolean distinct, Expression filter)
        implements Serializable {
    /** Whether it gives 0 for no rows, where every other aggregate gives NULL. */
    public boolean isCount() {
        return function == AggregateFunction.COUNT || function == AggregateFunction.COUNT_ROWS;
    }

    public AggregateCall withColumn(Column other) {
        return new AggregateCall(other, function, arguments, distinct, filter);
    }

    /** The arguments and the filter. */
    public List<Expression> expressions() {
        return Stream.concat(arguments.stream(), Stream.of(filter)).toList();
    }
}
