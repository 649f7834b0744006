package dev.tenon.optimize.reduce;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.optimize.tree.Conditions;
import dev.tenon.optimize.tree.Nodes;
import dev.tenon.plan.AggregateCall;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.Lists;
import dev.tenon.plan.logical.LogicalAggregate;
import dev.tenon.plan.logical.LogicalFilter;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalProject;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * An aggregation with the projections and filters below it inlined, so that its expressions read {@code input}.
 *
 * @param filters the conditions on the input's rows, in order
 */
record InlinedAggregate(LogicalPlan input, List<Assignment> keys, List<AggregateCall> calls, List<Expression> filters) {
    /** Inlines down to the first other node, or to one that is {@code last}. Empty if the aggregation cannot be split. */
    static Optional<InlinedAggregate> of(LogicalAggregate aggregate, Predicate<LogicalPlan> last) {
        InlinedAggregate inlined = new InlinedAggregate(
                aggregate.input(), Lists.map(aggregate.keys(), Assignment::keep), aggregate.aggregates(), List.of());
        while (isInlined(inlined.input) && !last.test(inlined.input)) {
            LogicalPlan below = inlined.input.inputs().get(0);
            if (inlined.input instanceof LogicalProject project) {
                Map<Column, Expression> definitions = Nodes.definitions(project.assignments());
                if (inlined.expressions().stream()
                        .anyMatch(value ->
                                Conditions.belowProjection(value, definitions).isEmpty())) {
                    return Optional.empty();
                }
                inlined = inlined.rewritten(value -> Expressions.substitute(value, definitions))
                        .over(below);
            } else {
                inlined = new InlinedAggregate(
                        below, inlined.keys, inlined.calls, Lists.concat(inlined.input.expressions(), inlined.filters));
            }
        }
        return inlined.calls.stream().allMatch(Factoring::applies)
                        && inlined.expressions().stream().allMatch(Expressions::isDeterministic)
                ? Optional.of(inlined)
                : Optional.empty();
    }

    static boolean isInlined(LogicalPlan node) {
        return node instanceof LogicalProject || node instanceof LogicalFilter;
    }

    InlinedAggregate rewritten(UnaryOperator<Expression> rule) {
        return new InlinedAggregate(
                input,
                Lists.map(keys, key -> new Assignment(key.column(), rule.apply(key.value()))),
                Lists.map(
                        calls,
                        call -> new AggregateCall(
                                call.column(),
                                call.function(),
                                Lists.map(call.arguments(), rule),
                                false,
                                rule.apply(call.filter()))),
                Lists.map(filters, rule));
    }

    InlinedAggregate over(LogicalPlan other) {
        return new InlinedAggregate(other, keys, calls, filters);
    }

    /** The same aggregation as plan nodes. */
    LogicalAggregate plan() {
        LogicalPlan rows = Nodes.filter(input, filters);
        List<Assignment> computed = Lists.filter(keys, Assignment::isNew);
        Set<Column> read = AggregateCall.columnsReadBy(calls);
        return new LogicalAggregate(
                computed.isEmpty()
                        ? rows
                        : new LogicalProject(rows, Lists.union(keys, Lists.map(read, Assignment::keep))),
                Lists.map(keys, Assignment::column),
                calls);
    }

    /** All that it evaluates. */
    List<Expression> expressions() {
        List<Expression> all = new ArrayList<>(Lists.concat(Lists.map(keys, Assignment::value), filters));
        calls.forEach(call -> all.addAll(call.expressions()));
        return all;
    }
}
