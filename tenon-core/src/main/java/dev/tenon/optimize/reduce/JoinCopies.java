package dev.tenon.optimize.reduce;

import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Comparison.Operator;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.optimize.tree.Conditions;
import dev.tenon.optimize.tree.EquiCondition;
import dev.tenon.optimize.tree.NodeMapper;
import dev.tenon.optimize.tree.Nodes;
import dev.tenon.optimize.tree.Plans;
import dev.tenon.plan.AggregateCall;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.Lists;
import dev.tenon.plan.logical.LogicalAggregate;
import dev.tenon.plan.logical.LogicalAsOfJoin;
import dev.tenon.plan.logical.LogicalExpand;
import dev.tenon.plan.logical.LogicalJoin;
import dev.tenon.plan.logical.LogicalLimit;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalPlans;
import dev.tenon.plan.logical.LogicalProject;
import dev.tenon.plan.logical.LogicalRecursiveUnion;
import dev.tenon.plan.logical.LogicalSharedScan;
import dev.tenon.plan.logical.LogicalWindow;
import dev.tenon.plan.logical.LogicalWith;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Rewrites that run joins several times, each for a reader that then needs few of their pairs. */
record JoinCopies(ColumnFactory columns) {
    /** Whether the plan gives the same rows if it is run again, and defines no WITH item, whose id a copy would repeat. */
    static boolean canCopy(LogicalPlan plan) {
        return !LogicalPlans.isVolatile(plan)
                && LogicalPlans.nodes(plan).stream()
                        .noneMatch(node -> node instanceof LogicalWith
                                || node instanceof LogicalRecursiveUnion
                                || dependsOnOrder(node));
    }

    /** A limit, a window and an ASOF join choose among ties, and two runs need not see their rows in one order. */
    private static boolean dependsOnOrder(LogicalPlan node) {
        return node instanceof LogicalLimit
                || node instanceof LogicalWindow
                || node instanceof LogicalAsOfJoin
                || (node instanceof LogicalAggregate aggregate
                        && aggregate.aggregates().stream().anyMatch(AggregateCall::dependsOnOrder));
    }

    /** A copy of the plan with new ids for all its columns, projected to these values of the original's columns. */
    LogicalProject copy(LogicalPlan plan, List<Column> outputs, List<? extends Expression> values) {
        Map<Column, Column> copies = new HashMap<>();
        for (LogicalPlan node : LogicalPlans.nodes(plan)) {
            node.definedColumns().forEach(column -> copies.put(column, columns.copy(column)));
        }
        return new LogicalProject(
                NodeMapper.renameInTree(plan, copies),
                Nodes.assign(outputs, Lists.map(values, value -> Expressions.substitute(value, copies))));
    }

    /** Gives each reader of a WITH item its own copy. Making the pairs again costs about as much as reading them. */
    LogicalPlan inline(LogicalWith with) {
        return Plans.rewrite(
                with.body(),
                node -> node instanceof LogicalSharedScan scan && scan.id() == with.id()
                        ? copy(with.definition(), scan.columns(), scan.sources())
                        : node);
    }

    /** An Expand as the union of one copy of its input for each projection. */
    LogicalPlan union(LogicalExpand expand) {
        return Nodes.unionAll(
                Lists.map(expand.projections(), values -> branch(expand.input(), values, expand.columns())),
                expand.columns());
    }

    /**
     * Splits inner joins with a {@code <>} into those with {@code <} and with {@code >}, over which a sweep can aggregate
     * what {@link Subtraction} cannot. Every type is totally ordered, NaN included, and all three reject NULLs.
     */
    Optional<LogicalPlan> unionOfInequalities(LogicalPlan joins) {
        return unequal(joins)
                .map(unequal -> Nodes.unionAll(
                        Lists.map(
                                List.of(Operator.LESS, Operator.GREATER),
                                operator -> branch(
                                        replace(
                                                joins,
                                                unequal,
                                                new Comparison(operator, unequal.left(), unequal.right())),
                                        joins.columns(),
                                        joins.columns())),
                        joins.columns()));
    }

    private LogicalPlan branch(LogicalPlan plan, List<? extends Expression> values, List<Column> like) {
        return copy(plan, Lists.map(like, columns::copy), values);
    }

    /** The {@code <>} of an inner join that is among the inner joins at the top, and has nothing else but equalities and bounds. */
    private static Optional<Comparison> unequal(LogicalPlan plan) {
        if (!(plan instanceof LogicalJoin join) || join.kind() != JoinKind.INNER) {
            return Optional.empty();
        }
        Predicate<Column> isLeft = join.left().columns()::contains;
        List<Expression> residual = Lists.filter(
                Expressions.conjuncts(join.condition()),
                conjunct -> EquiCondition.of(conjunct, isLeft).isEmpty()
                        && Conditions.acrossJoin(conjunct, isLeft)
                                .filter(bound -> bound.operator().isInequality())
                                .isEmpty());
        if (residual.size() == 1
                && residual.get(0) instanceof Comparison comparison
                && comparison.operator() == Operator.NOT_EQUAL
                && Conditions.isHarmless(comparison)
                && Conditions.acrossJoin(comparison, isLeft).isPresent()) {
            return Optional.of(comparison);
        }
        return unequal(join.left()).or(() -> unequal(join.right()));
    }

    private static LogicalPlan replace(LogicalPlan plan, Comparison conjunct, Comparison replacement) {
        if (!(plan instanceof LogicalJoin join) || join.kind() != JoinKind.INNER) {
            return plan;
        }
        return new LogicalJoin(
                JoinKind.INNER,
                replace(join.left(), conjunct, replacement),
                replace(join.right(), conjunct, replacement),
                Expressions.and(Lists.map(
                        Expressions.conjuncts(join.condition()), each -> each.equals(conjunct) ? replacement : each)),
                null,
                join.fixedOrder());
    }
}
