package dev.tenon.optimize.join;

import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.expression.TypedExpressions;
import dev.tenon.function.AggregateFunction;
import dev.tenon.optimize.tree.Conditions;
import dev.tenon.optimize.tree.Lists;
import dev.tenon.optimize.tree.Nodes;
import dev.tenon.plan.AggregateCall;
import dev.tenon.plan.Assignment;
import dev.tenon.type.Storage;
import dev.tenon.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Aggregates in two steps, for {@link EagerAggregation}: partial ones over some rows, and final ones over their results.
 *
 * @param results what must be computed from the final ones to give the original columns
 */
record SplitAggregates(List<AggregateCall> partial, List<AggregateCall> last, List<Assignment> results) {
    /**
     * The partial ones also see rows that a join will drop, so they must not be able to fail. A sum of narrow numbers
     * cannot: it would take 2^63 rows.
     */
    static Optional<SplitAggregates> of(
            List<AggregateCall> calls, UnaryOperator<Expression> resolve, ColumnFactory columns) {
        SplitAggregates split = new SplitAggregates(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        for (AggregateCall written : calls) {
            AggregateCall call = new AggregateCall(
                    columns.copy(written.column()),
                    written.function(),
                    Lists.map(written.arguments(), resolve),
                    false,
                    resolve.apply(written.filter()));
            if (!call.expressions().stream().allMatch(Conditions::isHarmless)
                    || !split.add(call, written.column(), columns)) {
                return Optional.empty();
            }
        }
        return Optional.of(split);
    }

    Set<Column> arguments() {
        return Expressions.columnsOf(
                partial.stream().flatMap(call -> call.expressions().stream()).toList());
    }

    List<Column> partialColumns() {
        return Lists.map(partial, AggregateCall::column);
    }

    /** Whether a row of NULLs adds nothing to any of them, as a missing group then adds nothing either. */
    boolean ignoresPaddedRows() {
        return partial.stream()
                .allMatch(
                        call -> call.arguments().size() == 1 && call.arguments().get(0) instanceof Column);
    }

    private boolean add(AggregateCall call, Column result, ColumnFactory columns) {
        partial.add(call);
        if (call.isCount()) {
            Column total = columns.create(result.name(), AggregateFunction.SUM.resultType(List.of(Type.BIGINT)));
            last.add(new AggregateCall(total, AggregateFunction.SUM, List.of(call.column()), false, Literal.TRUE));
            results.add(new Assignment(result, Nodes.zeroIfNull(TypedExpressions.cast(total, Type.BIGINT, false))));
            return true;
        }
        last.add(new AggregateCall(result, call.function(), List.of(call.column()), false, Literal.TRUE));
        return switch (call.function()) {
            case MIN, MAX, ANY_VALUE, BOOL_AND, BOOL_OR -> true;
            case SUM -> call.arguments().get(0).type().storage() != Storage.WIDE;
            default -> false;
        };
    }
}
