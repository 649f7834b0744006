package dev.tenon.optimize.join;

import dev.tenon.expression.Case;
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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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

    /**
     * As {@link #of}, but the conditions that pick an aggregate's rows are left to the final step, so that the partial one needs only the tables of the values.
     *
     * <pre>sum(CASE WHEN c THEN x ELSE 0 END)   =&gt;   sum(CASE WHEN c THEN s ELSE 0 END) over s = sum(x)</pre>
     */
    static Optional<SplitAggregates> pickingLate(
            List<AggregateCall> calls, UnaryOperator<Expression> resolve, ColumnFactory columns) {
        List<AggregateCall> unpicked = Lists.map(
                calls,
                call -> new AggregateCall(
                        call.column(),
                        call.function(),
                        choiceOf(call)
                                .map(choice -> List.of(choice.branches().get(0).result()))
                                .orElse(call.arguments()),
                        false,
                        Literal.TRUE));
        if (unpicked.equals(calls)
                || !calls.stream()
                        .flatMap(call -> call.expressions().stream())
                        .allMatch(Expressions::isDeterministic)) {
            return Optional.empty();
        }
        return of(unpicked, resolve, columns).map(split -> split.picking(calls));
    }

    /** The columns that the final ones read beside the partial results. */
    Set<Column> readLate() {
        Set<Column> read = Expressions.columnsOf(
                last.stream().flatMap(call -> call.expressions().stream()).toList());
        partialColumns().forEach(read::remove);
        return read;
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

    /** An argument with one branch, if it makes no difference how many rows take its ELSE. */
    private static Optional<Case> choiceOf(AggregateCall call) {
        if (call.arguments().size() == 1
                && call.arguments().get(0) instanceof Case choice
                && choice.branches().size() == 1
                && choice.otherwise() instanceof Literal otherwise) {
            boolean addsZero = call.function() == AggregateFunction.SUM
                    && otherwise.value() instanceof Number number
                    && number.doubleValue() == 0;
            return otherwise.value() == null || addsZero ? Optional.of(choice) : Optional.empty();
        }
        return Optional.empty();
    }

    /** Partial aggregates that have become alike are computed once. */
    private SplitAggregates picking(List<AggregateCall> written) {
        Map<List<Object>, AggregateCall> distinct = new LinkedHashMap<>();
        List<AggregateCall> picking = new ArrayList<>();
        for (int index = 0; index < written.size(); index++) {
            AggregateCall own = partial.get(index);
            Column part = distinct.computeIfAbsent(List.of(own.function(), own.arguments()), unused -> own)
                    .column();
            Expression value = choiceOf(written.get(index))
                    .<Expression>map(choice -> new Case(
                            List.of(new Case.When(choice.branches().get(0).condition(), part)),
                            TypedExpressions.cast(choice.otherwise(), part.type(), false)))
                    .orElse(part);
            picking.add(new AggregateCall(
                    last.get(index).column(),
                    last.get(index).function(),
                    List.of(value),
                    false,
                    written.get(index).filter()));
        }
        return new SplitAggregates(List.copyOf(distinct.values()), picking, results);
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
