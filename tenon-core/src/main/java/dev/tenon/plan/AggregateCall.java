package dev.tenon.plan;

import dev.tenon.expression.Case;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.function.AggregateFunction;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** An aggregate over the rows for which {@code filter} is true. The arguments have the function's parameter types. */
public record AggregateCall(
        Column column, AggregateFunction function, List<Expression> arguments, boolean distinct, Expression filter)
        implements Serializable {
    /** Whether it gives 0 for no rows, where every other aggregate gives NULL. */
    public boolean isCount() {
        return function == AggregateFunction.COUNT || function == AggregateFunction.COUNT_ROWS;
    }

    /** Whether the order of the rows can change the result, if only in its last digit or in the order of its elements. */
    public boolean dependsOnOrder() {
        return function.isStatistical()
                || function == AggregateFunction.MOMENTS
                || function.isHolistic()
                || (!function.ignoresDuplicates()
                        && !isCount()
                        && arguments.get(0).type().isFloatingPoint());
    }

    /** The columns in the arguments and filters of the calls. */
    public static Set<Column> columnsReadBy(List<AggregateCall> calls) {
        return Expressions.columnsOf(
                calls.stream().flatMap(call -> call.expressions().stream()).toList());
    }

    public AggregateCall withColumn(Column other) {
        return new AggregateCall(other, function, arguments, distinct, filter);
    }

    /**
     * The arguments with the filter folded in: they are NULL for the rows that it rejects. {@code count(*)} gets the
     * argument TRUE.
     */
    public List<Expression> filteredArguments() {
        List<Expression> values = new ArrayList<>(arguments.isEmpty() ? List.of(Literal.TRUE) : arguments);
        for (int index = 0; index < values.size() && !filter.equals(Literal.TRUE); index++) {
            Expression value = values.get(index);
            // One NULL drops the row, so a further argument needs the filter only as its guard.
            if (index == 0 || Expressions.canFail(value)) {
                values.set(index, new Case(List.of(new Case.When(filter, value)), Literal.nullOf(value.type())));
            }
        }
        return List.copyOf(values);
    }

    /** The same function of another first argument, without DISTINCT. */
    public AggregateCall over(Expression first, Expression otherFilter) {
        return new AggregateCall(
                column,
                function,
                Stream.concat(Stream.of(first), arguments.stream().skip(1)).toList(),
                false,
                otherFilter);
    }

    /** The arguments and the filter. */
    public List<Expression> expressions() {
        return Stream.concat(arguments.stream(), Stream.of(filter)).toList();
    }
}
