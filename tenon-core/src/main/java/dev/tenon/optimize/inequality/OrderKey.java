package dev.tenon.optimize.inequality;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.function.AggregateFunction;
import dev.tenon.optimize.tree.Conditions;
import dev.tenon.plan.AggregateCall;
import dev.tenon.plan.SortKey;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;

/** A sort key that is an expression, and need not be a column yet. */
public record OrderKey(Expression value, boolean descending, boolean nullsFirst) {
    public static OrderKey of(SortKey key) {
        return new OrderKey(key.column(), key.descending(), key.nullsFirst());
    }

    /** The order in which the result of {@code min} or {@code max} comes first, if the call is one of those. */
    public static Optional<OrderKey> of(AggregateCall call) {
        boolean greatest = call.function() == AggregateFunction.MAX;
        return (greatest || call.function() == AggregateFunction.MIN)
                        && call.filter().equals(Literal.TRUE)
                ? Optional.of(new OrderKey(call.arguments().get(0), greatest, false))
                : Optional.empty();
    }

    public OrderKey substituted(Map<Column, Expression> definitions) {
        return new OrderKey(Expressions.substitute(value, definitions), descending, nullsFirst);
    }

    /** Whether the key can be computed for all rows of a plan with these columns. */
    public boolean isComputableFrom(Collection<Column> columns) {
        return Conditions.readsOnly(value, columns) && Conditions.isHarmless(value);
    }

    public SortKey in(ComputedColumns input) {
        return new SortKey(input.of(value), descending, nullsFirst);
    }
}
