package dev.tenon.optimize.inequality;

import dev.tenon.expression.Call;
import dev.tenon.expression.Case;
import dev.tenon.expression.Coalesce;
import dev.tenon.expression.Column;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.ConstantFolder;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.IsNull;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Not;
import dev.tenon.expression.TypedExpressions;
import dev.tenon.function.AggregateFunction;
import dev.tenon.function.arithmetic.PartialSumArithmetic;
import dev.tenon.optimize.tree.Conditions;
import dev.tenon.optimize.tree.Nodes;
import dev.tenon.optimize.tree.OptimizerContext;
import dev.tenon.optimize.tree.OverflowFree;
import dev.tenon.plan.AggregateCall;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.Lists;
import dev.tenon.type.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Splits aggregates over the pairs of a join into states of the inner rows, which the join may merge, and final aggregates.
 * With {@code x} from the outer side and {@code y} from the inner one:
 *
 * <pre>
 * count(*)     =&gt;  sum(n)            n counts the merged rows
 * sum(y)       =&gt;  sum(s)            s sums y
 * min(y)       =&gt;  min(m)            m is the least y
 * min(x - y)   =&gt;  min(x - g)        g is the greatest y
 * sum(x)       =&gt;  sum(x * n)
 * sum(x * y)   =&gt;  sum(x * s)
 * sum(x - y)   =&gt;  sum(x * c - s)    c counts y
 * avg(v)       =&gt;  sum(v) / count(v)
 * </pre>
 *
 * A FILTER or CASE on the inner side goes into the state, and one on the outer side stays. States are computed for inner rows
 * without a match too, so they must not be able to fail; exact sums are {@link PartialSumArithmetic partial sums}, whose
 * overflow counts only in a final result. Sums of floats are not regrouped where that could cancel or hide a NaN. A padded row
 * of a left join counts as one inner row of NULLs.
 */
final class MatchAggregates {
    private static final Literal ZERO = new Literal(Type.BIGINT, 0L);
    private static final Literal ONE = new Literal(Type.BIGINT, 1L);

    private final InequalityJoin join;
    private final OptimizerContext context;
    private final Map<State, Column> states = new LinkedHashMap<>();
    private final List<AggregateCall> finals = new ArrayList<>();
    private final List<Assignment> results = new ArrayList<>();

    /** The value of one inner row, and the function that merges such values. */
    private record State(AggregateFunction merge, Expression value) {}

    MatchAggregates(InequalityJoin join, OptimizerContext context) {
        this.join = join;
        this.context = context;
    }

    /** The projection of the inner side. Without a state, the join would have nothing to merge its matches by. */
    List<Assignment> states() {
        if (states.isEmpty()) {
            stateColumn(AggregateFunction.SUM, ONE, "rows");
        }
        return Lists.map(
                states.entrySet(),
                state -> new Assignment(state.getValue(), state.getKey().value()));
    }

    List<AggregateCall> merges() {
        return Lists.map(
                states.entrySet(),
                state -> new AggregateCall(
                        state.getValue(), state.getKey().merge(), List.of(state.getValue()), false, Literal.TRUE));
    }

    List<AggregateCall> finals() {
        return List.copyOf(finals);
    }

    /** The original calls' columns that are computed from the final aggregates. */
    List<Assignment> results() {
        return List.copyOf(results);
    }

    /** Splits a call, and returns whether that was possible. */
    boolean add(AggregateCall call) {
        List<Expression> arguments = new ArrayList<>(Lists.map(call.arguments(), join::resolve));
        List<Expression> filters = new ArrayList<>(Expressions.conjuncts(join.resolve(call.filter())));
        if (arguments.size() == 1
                && arguments.get(0) instanceof Case choice
                && choice.branches().size() == 1
                && choice.otherwise().equals(Literal.nullOf(choice.type()))) {
            filters.addAll(Expressions.conjuncts(choice.branches().get(0).condition()));
            arguments.set(0, choice.branches().get(0).result());
        }
        Expression inner = Expressions.and(Lists.filter(filters, join::readsInner));
        Expression outer = Expressions.and(Lists.filter(filters, filter -> !join.readsInner(filter)));
        // A condition on the outer row could lose the inner one that guards it.
        if (!isState(inner) || (!inner.equals(Literal.TRUE) && Expressions.canFail(outer))) {
            return false;
        }
        Expression value = arguments.isEmpty() ? Literal.TRUE : arguments.get(0);
        List<Optional<Expression>> parts = switch (call.function()) {
            case COUNT_ROWS, COUNT -> List.of(count(value, inner));
            case SUM, PARTIAL_SUM -> List.of(sum(value, inner));
            case AVG -> List.of(sum(value, inner), count(value, inner));
            case MERGED_AVG -> Lists.map(arguments, argument -> sum(argument, inner));
            default ->
                List.of(
                        call.function().ignoresDuplicates()
                                ? extreme(call.function(), value, inner)
                                : Optional.empty());
        };
        if (parts.stream().anyMatch(Optional::isEmpty)) {
            return false;
        }
        addFinal(call, Lists.map(parts, Optional::orElseThrow), outer);
        return true;
    }

    private void addFinal(AggregateCall call, List<Expression> parts, Expression filter) {
        Column result = call.column();
        if (call.function().ignoresDuplicates()
                || call.function() == AggregateFunction.PARTIAL_SUM
                || (call.function() == AggregateFunction.SUM && result.type().isFloatingPoint())) {
            finals.add(new AggregateCall(result, call.function(), parts, false, filter));
            return;
        }
        List<Expression> totals = new ArrayList<>();
        for (Expression part : parts) {
            Column total = context.columns().create(result.name(), sumType(part));
            finals.add(new AggregateCall(total, sumOf(part), List.of(part), false, filter));
            totals.add(total);
        }
        Expression value = new Call(
                totals.size() == 1
                        ? PartialSumArithmetic.checkRange(result.type())
                        : PartialSumArithmetic.average(totals.get(0).type()),
                List.copyOf(totals));
        results.add(new Assignment(result, call.isCount() ? Nodes.zeroIfNull(value) : value));
    }

    /** How many of the merged rows pass the filter and give a value that is not NULL. */
    private Optional<Expression> count(Expression value, Expression filter) {
        Expression safe = OverflowFree.of(value);
        if (isState(safe)) {
            return Optional.of(rows(Expressions.and(List.of(filter, isNotNull(safe)))));
        } else if (!join.readsInner(value)) {
            return Optional.of(Case.orNull(Expressions.and(List.of(passes(filter), isNotNull(value))), rows(filter)));
        }
        return SeparatedValue.of(value, join)
                .map(parts -> Case.orNull(
                        isNotNull(parts.outer()), rows(Expressions.and(List.of(filter, isNotNull(parts.inner()))))));
    }

    /** The sum of a value over the merged rows that pass the filter, in the type of a sum. */
    private Optional<Expression> sum(Expression value, Expression filter) {
        Expression safe = OverflowFree.of(value);
        if (isState(safe)) {
            return Optional.of(
                    state(sumOf(value), Case.orNull(filter, TypedExpressions.cast(safe, sumType(value), false))));
        } else if (!join.readsInner(value)) {
            return Optional.of(Case.orNull(passes(filter), SeparatedValue.product(value, rows(filter))));
        }
        return SeparatedValue.of(value, join).map(parts -> {
            Expression total = sum(parts.inner(), filter).orElseThrow();
            if (parts.isProduct()) {
                return SeparatedValue.product(parts.outer(), total);
            }
            Expression repeated = SeparatedValue.product(
                    parts.outer(), count(parts.inner(), filter).orElseThrow());
            return Case.orNull(
                    Expressions.and(List.of(isNotNull(parts.outer()), isNotNull(total))),
                    new Call(PartialSumArithmetic.add(total.type()), List.of(repeated, total)));
        });
    }

    private Optional<Expression> extreme(AggregateFunction function, Expression value, Expression filter) {
        if (!join.readsInner(value)) {
            return Optional.of(Case.orNull(passes(filter), value));
        }
        return isState(value)
                ? Optional.of(state(function, Case.orNull(filter, value)))
                : atExtreme(function, value, filter);
    }

    /** A value that rises or falls with one of the inner row has its extremes at those of that one. */
    private Optional<Expression> atExtreme(AggregateFunction function, Expression value, Expression filter) {
        Monotonic order = Monotonic.of(value, operand -> !join.readsInner(operand));
        if (!(function == AggregateFunction.MIN || function == AggregateFunction.MAX) || !isState(order.root())) {
            return Optional.empty();
        }
        boolean greatest = (function == AggregateFunction.MAX) == order.increasing();
        Expression extreme =
                state(greatest ? AggregateFunction.MAX : AggregateFunction.MIN, Case.orNull(filter, order.root()));
        return Optional.of(Case.orNull(
                isNotNull(extreme), Expressions.rewrite(value, part -> part.equals(order.root()) ? extreme : part)));
    }

    /** How many of the merged rows pass the filter. */
    private Expression rows(Expression filter) {
        Expression one = filter.equals(Literal.TRUE) ? ONE : new Case(List.of(new Case.When(filter, ONE)), ZERO);
        Column count = stateColumn(AggregateFunction.SUM, one, "rows");
        return join.isLeftJoin() ? new Coalesce(List.of(count, whenPadded(one))) : count;
    }

    private Expression passes(Expression filter) {
        return filter.equals(Literal.TRUE) ? filter : new Comparison(Comparison.Operator.GREATER, rows(filter), ZERO);
    }

    private Expression state(AggregateFunction merge, Expression value) {
        Column merged = stateColumn(merge, value, "partial_" + merge.sqlName());
        Expression padded = whenPadded(value);
        if (!join.isLeftJoin() || padded.equals(Literal.nullOf(value.type()))) {
            return merged;
        }
        Expression isPadded = new IsNull(stateColumn(AggregateFunction.SUM, ONE, "rows"));
        return new Case(List.of(new Case.When(isPadded, padded)), merged);
    }

    private Column stateColumn(AggregateFunction merge, Expression value, String name) {
        return states.computeIfAbsent(
                new State(merge, value), state -> context.columns().create(name, value.type()));
    }

    private Expression whenPadded(Expression value) {
        return ConstantFolder.fold(
                Expressions.rewrite(value, part -> part instanceof Column ? Literal.nullOf(part.type()) : part),
                context.environment());
    }

    private boolean isState(Expression value) {
        return Conditions.readsOnly(value, join.innerColumns()) && Conditions.isHarmless(value);
    }

    private static AggregateFunction sumOf(Expression value) {
        return value.type().isFloatingPoint() ? AggregateFunction.SUM : AggregateFunction.PARTIAL_SUM;
    }

    private static Type sumType(Expression value) {
        return AggregateFunction.SUM.resultType(List.of(value.type()));
    }

    private static Expression isNotNull(Expression value) {
        return value instanceof Literal literal && literal.value() != null ? Literal.TRUE : new Not(new IsNull(value));
    }
}
