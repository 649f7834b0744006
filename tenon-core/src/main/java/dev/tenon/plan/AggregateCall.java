package dev.tenon.plan;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.function.AggregateFunction;
import java.io.Serializable;
import java.util.List;

/** One aggregate, over the rows for which {@code filter} is true. Arguments have the function's parameter type. */
public record AggregateCall(
        Column column, AggregateFunction function, List<Expression> arguments, boolean distinct, Expression filter)
        implements Serializable {}
