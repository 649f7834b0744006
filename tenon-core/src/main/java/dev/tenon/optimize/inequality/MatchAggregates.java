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
import dev.tenon.optimize.tree.Conditions;
import dev.tenon.optimize.tree.Nodes;
import dev.tenon.optimize.tree.OptimizerContext;
import dev.tenon.optimize.tree.OverflowFree;
import dev.tenon.plan.AggregateCall;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.Lists;
import dev.tenon.type.ExactRange;
import dev.tenon.type.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Splits aggregates over the pairs of a join into states of the inner rows, which the join may merge, and final aggregates.
 * With {@code x} from the outer side and {@code y} from the inner one:
 *
 * <pre>
 * count(*)     =&gt;  sum(n)            n counts the merged rows
 * sum(y)       =&gt;  sum(s)            s sums y
 * min(y)       =&gt;  min(m)            m is the least y
 * sum(x)       =&gt;  sum(x * n)
 * sum(x * y)   =&gt;  sum(x * s)
 * sum(x - y)   =&gt;  sum(x * c - s)    c counts y
 * avg(v)       =&gt;  merged_avg of sum(v) and count(v)
 * </pre>
 *
 * A FILTER or CASE on the inner side goes into the state, and one on the outer side stays. States are computed for inner rows
 * without a match too, so they must not be able to fail. The last two forms would change the rounding of floats too much, and
 * are for exact numbers only. A padded row of a left join counts as one inner row of NULLs.
 */
final class MatchAggregates {
    /** A join merges fewer than 10^10 rows, so a value of this many digits can be multiplied by their count. */
    private static final int MAX_MULTIPLIED_DIGITS = Type.MAX_PRECISION - 10;

    private static final Literal ZERO = new Literal(Type.BIGINT, 0L);
    private static final Literal ONE = new Literal(Type.BIGINT, 1L);

    private final InequalityJoin join;
    private final OptimizerContext context;
    private final Map<State, Column> states = new LinkedHashMap<>();
    private final List<AggregateCall> finals = new ArrayList<>();
    private final List<Assignment> counts = new ArrayList<>();

    private boolean canOverflow;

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

    /** A sum of counts has a wider type than a count, and is NULL for no rows. */
    List<Assignment> counts() {
        return List.copyOf(counts);
    }

    /** Whether a sum of states can overflow. The join itself then falls back on its pairs. */
    boolean canOverflow() {
        return canOverflow;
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
            case SUM -> List.of(sum(value, inner));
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
        AggregateFunction function =
                call.function() == AggregateFunction.AVG ? AggregateFunction.MERGED_AVG : call.function();
        if (call.isCount()) {
            function = AggregateFunction.SUM;
            result = context.columns().create(result.name(), Type.HUGEINT);
            counts.add(
                    new Assignment(call.column(), Nodes.zeroIfNull(TypedExpressions.cast(result, Type.BIGINT, false))));
        }
        finals.add(new AggregateCall(result, function, parts, false, filter));
    }

    /** How many of the merged rows pass the filter and give a value that is not NULL. */
    private Optional<Expression> count(Expression value, Expression filter) {
        Expression safe = OverflowFree.of(value);
        if (isState(safe)) {
            return Optional.of(rows(Expressions.and(List.of(filter, isNotNull(safe)))));
        } else if (!join.readsInner(value)) {
            return Optional.of(Case.orNull(Expressions.and(List.of(passes(filter), isNotNull(value))), rows(filter)));
        }
        return linear(value)
                .map(call -> Case.orNull(
                        isNotNull(operand(call, false)),
                        rows(Expressions.and(List.of(filter, isNotNull(operand(call, true)))))));
    }

    /** The sum of a value over the merged rows that pass the filter, in the type of a sum. */
    private Optional<Expression> sum(Expression value, Expression filter) {
        Type type = AggregateFunction.SUM.resultType(List.of(value.type()));
        Expression safe = OverflowFree.of(value);
        if (isState(safe)) {
            canOverflow |= !canMultiply(safe.type());
            return Optional.of(state(AggregateFunction.SUM, Case.orNull(filter, cast(safe, type))));
        } else if (!join.readsInner(value)) {
            return canMultiply(value.type())
                    ? Optional.of(Case.orNull(passes(filter), times(value, rows(filter))))
                    : Optional.empty();
        }
        return linear(value).map(call -> {
            Expression inner = operand(call, true);
            Expression outer = operand(call, false);
            Expression total = sum(inner, filter).orElseThrow();
            if (call.function().name().equals("*")) {
                return cast(TypedExpressions.call("*", List.of(outer, total)), type);
            }
            Expression repeated = times(outer, count(inner, filter).orElseThrow());
            boolean innerFirst = join.readsInner(call.arguments().get(0));
            return cast(
                    TypedExpressions.call(
                            call.function().name(), innerFirst ? List.of(total, repeated) : List.of(repeated, total)),
                    type);
        });
    }

    private Optional<Expression> extreme(AggregateFunction function, Expression value, Expression filter) {
        if (!join.readsInner(value)) {
            return Optional.of(Case.orNull(passes(filter), value));
        }
        return isState(value) ? Optional.of(state(function, Case.orNull(filter, value))) : Optional.empty();
    }

    /** Matches an exact sum, difference or product of an outer and an inner value. */
    private Optional<Call> linear(Expression value) {
        return value instanceof Call call
                        && Set.of("+", "-", "*").contains(call.function().name())
                        && call.arguments().size() == 2
                        && call.arguments().stream().allMatch(operand -> ExactRange.isExact(operand.type()))
                        && canMultiply(call.type())
                        && isState(operand(call, true))
                        && !join.readsInner(operand(call, false))
                        && Conditions.isHarmless(operand(call, false))
                ? Optional.of(call)
                : Optional.empty();
    }

    private Expression operand(Call call, boolean inner) {
        return call.arguments().get(join.readsInner(call.arguments().get(0)) == inner ? 0 : 1);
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

    private static boolean canMultiply(Type type) {
        return type.isFloatingPoint() || ExactRange.digits(type) <= MAX_MULTIPLIED_DIGITS;
    }

    private static Expression times(Expression value, Expression count) {
        Type type = AggregateFunction.SUM.resultType(List.of(value.type()));
        return cast(TypedExpressions.call("*", List.of(cast(value, type), count)), type);
    }

    private static Expression cast(Expression value, Type type) {
        return TypedExpressions.cast(value, type, false);
    }

    private static Expression isNotNull(Expression value) {
        return value instanceof Literal literal && literal.value() != null ? Literal.TRUE : new Not(new IsNull(value));
    }
}
