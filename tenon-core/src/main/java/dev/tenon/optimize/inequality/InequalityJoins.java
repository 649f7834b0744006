package dev.tenon.optimize.inequality;

import dev.tenon.expression.ColumnFactory;
import dev.tenon.optimize.tree.OptimizerContext;
import dev.tenon.optimize.tree.Rule;
import dev.tenon.plan.JoinAlgorithm;
import dev.tenon.plan.JoinHint;
import dev.tenon.plan.Lists;
import dev.tenon.plan.physical.PhysicalAggregate;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalPlans;
import dev.tenon.plan.physical.PhysicalWindow;
import java.util.Optional;
import java.util.function.Function;

/**
 * Applies the rules for joins on inequalities to a physical plan. They run after join ordering, because they replace only a
 * join that is expected to make many pairs, whichever tables its sides have.
 */
public record InequalityJoins(OptimizerContext context) {
    public PhysicalPlan apply(PhysicalPlan plan) {
        boolean applies =
                PhysicalPlans.nodes(plan, PhysicalJoin.class).stream().anyMatch(InequalityJoin::makesManyPairs)
                        && JoinAlgorithm.forcedBy(context.settings()).isEmpty()
                        && context.hints().joinHints().stream().noneMatch(JoinHint.Algorithm.class::isInstance);
        return applies ? rewrite(plan) : plan;
    }

    private PhysicalPlan rewrite(PhysicalPlan plan) {
        PhysicalPlan node = plan.inputs().isEmpty() ? plan : plan.withInputs(Lists.map(plan.inputs(), this::rewrite));
        if (node instanceof PhysicalWindow window) {
            return first(
                            Rule.JOIN_TO_AS_OF_JOIN,
                            window,
                            join -> new JoinToAsOfJoin(join, context.columns()).below(window))
                    .or(() -> first(
                            Rule.SWEEP_FOR_FIRST_MATCH,
                            window,
                            join -> SweepForFirstMatch.of(window, join, context.columns())))
                    .orElse(window);
        }
        return node instanceof PhysicalAggregate aggregate ? rewrite(aggregate) : node;
    }

    /** An aggregation may have several such joins below it, which are replaced one by one. */
    private PhysicalPlan rewrite(PhysicalAggregate aggregate) {
        ColumnFactory columns = context.columns();
        return first(Rule.JOIN_TO_AS_OF_JOIN, aggregate, join -> new JoinToAsOfJoin(join, columns).below(aggregate))
                .or(() -> sweep(aggregate))
                .map(this::rewriteAgain)
                .or(() -> first(
                        Rule.DISTINCT_BEFORE_RANGE_JOIN,
                        aggregate,
                        join -> DistinctBeforeRangeJoin.of(aggregate, join, columns)))
                .or(() -> first(
                        Rule.SWEEP_AGGREGATION,
                        aggregate,
                        join -> InnerGroupsAsKeys.of(aggregate, join, columns).flatMap(this::sweep)))
                .orElse(aggregate);
    }

    private Optional<PhysicalPlan> sweep(PhysicalAggregate aggregate) {
        return first(Rule.SWEEP_AGGREGATION, aggregate, join -> SweepAggregation.of(aggregate, join, context));
    }

    private PhysicalPlan rewriteAgain(PhysicalPlan plan) {
        return plan instanceof PhysicalAggregate aggregate
                ? rewrite(aggregate)
                : plan.withInputs(Lists.map(plan.inputs(), this::rewriteAgain));
    }

    private Optional<PhysicalPlan> first(
            Rule rule, PhysicalPlan.Unary node, Function<InequalityJoin, Optional<PhysicalPlan>> rewrite) {
        return context.apply(
                rule,
                Optional.empty(),
                none -> InequalityJoin.within(node.input()).stream()
                        .flatMap(join -> rewrite.apply(join).stream())
                        .findFirst());
    }
}
