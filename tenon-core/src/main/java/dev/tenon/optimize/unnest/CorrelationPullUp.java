package dev.tenon.optimize.unnest;

import static dev.tenon.expression.Expressions.columnsOf;
import static dev.tenon.expression.Expressions.conjuncts;

import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Comparison.Operator;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.optimize.tree.Conditions;
import dev.tenon.optimize.tree.EquiCondition;
import dev.tenon.optimize.tree.Nodes;
import dev.tenon.optimize.tree.PlanProperties;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.Lists;
import dev.tenon.plan.logical.LogicalAggregate;
import dev.tenon.plan.logical.LogicalDependentJoin;
import dev.tenon.plan.logical.LogicalFilter;
import dev.tenon.plan.logical.LogicalJoin;
import dev.tenon.plan.logical.LogicalLimit;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalPlans;
import dev.tenon.plan.logical.LogicalProject;
import dev.tenon.plan.logical.LogicalSort;
import dev.tenon.plan.logical.LogicalWindow;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Decorrelates a subquery by pulling its correlated conditions up to its root, where they become the join condition.
 * The outer side is not copied.
 *
 * <pre>
 * DependentJoin SEMI               Join SEMI [c = a]
 *   Scan r                           Scan r
 *   Aggregate[d]             =>      Aggregate[d, c]
 *     Filter[c = a]                    Scan s
 *       Scan s
 * </pre>
 *
 * Only an equality passes an aggregation, a window or a limit, which is then partitioned by the equality's inner
 * column. A node that a condition passes sees more rows than before, so no condition passes an expression that
 * {@linkplain Conditions#needsGuard needs a guard}.
 */
final class CorrelationPullUp {
    private final Set<Column> outer;
    private final ColumnFactory columns;

    /** An uncorrelated plan that gives the subquery's rows when filtered by {@code conditions}. */
    record Pulled(LogicalPlan plan, List<Expression> conditions) {
        LogicalPlan joinedTo(LogicalJoin join) {
            Expression condition = Expressions.and(Lists.concat(conditions, List.of(join.condition())));
            return new LogicalJoin(join.kind(), join.left(), plan, condition, join.mark(), false);
        }
    }

    /** As {@link Pulled}, where {@code keys} are the only columns of the plan that the conditions read. */
    record Grouped(LogicalPlan plan, List<Column> keys, List<Expression> conditions) {}

    CorrelationPullUp(Set<Column> outer, ColumnFactory columns) {
        this.outer = outer;
        this.columns = columns;
    }

    Optional<Pulled> pull(LogicalPlan plan) {
        if (!isCorrelated(plan)) {
            return Optional.of(new Pulled(plan, List.of()));
        } else if (plan instanceof LogicalFilter filter) {
            return pull(filter.input()).flatMap(input -> restrict(input, filter.condition()));
        } else if (plan instanceof LogicalJoin join && join.kind() == JoinKind.INNER) {
            return pull(join.left()).flatMap(left -> pull(join.right()).flatMap(right -> innerJoin(join, left, right)));
        } else if (!letsConditionsPass(plan)) {
            return Optional.empty();
        } else if (plan instanceof LogicalProject project) {
            return pull(project.input())
                    .map(input -> new Pulled(
                            Nodes.keeping(project, input.plan(), innerColumns(input.conditions())),
                            input.conditions()));
        } else if (plan instanceof LogicalAggregate aggregate
                && !aggregate.keys().isEmpty()) {
            return groupInput(aggregate)
                    .map(input -> new Pulled(
                            new LogicalAggregate(input.plan(), input.keys(), aggregate.aggregates()),
                            input.conditions()));
        } else if (plan instanceof LogicalWindow window) {
            return group(window.input(), window.partition())
                    .map(input -> new Pulled(
                            new LogicalWindow(input.plan(), input.keys(), window.order(), window.calls()),
                            input.conditions()));
        } else if (plan instanceof LogicalLimit limit) {
            LimitPerGroup perGroup = LimitPerGroup.of(limit);
            return group(perGroup.input(), List.of())
                    .map(input -> new Pulled(perGroup.over(input.plan(), input.keys(), columns), input.conditions()));
        } else if (plan instanceof LogicalSort sort) {
            return pull(sort.input());
        } else if (plan instanceof LogicalJoin join) {
            return pullFromLeft(plan, join);
        }
        return plan instanceof LogicalDependentJoin join
                ? pullFromLeft(plan, Nodes.independent(join))
                : Optional.empty();
    }

    /** The aggregate's input, and the keys by which it must be grouped. */
    Optional<Grouped> groupInput(LogicalAggregate aggregate) {
        return letsConditionsPass(aggregate) ? group(aggregate.input(), aggregate.keys()) : Optional.empty();
    }

    private Optional<Grouped> group(LogicalPlan input, List<Column> keys) {
        return pull(input).flatMap(pulled -> group(pulled, keys));
    }

    private Optional<Grouped> group(Pulled input, List<Column> givenKeys) {
        Set<Column> keys = new LinkedHashSet<>(givenKeys);
        List<Assignment> computed = new ArrayList<>();
        List<Expression> conditions = new ArrayList<>();
        for (Expression condition : input.conditions()) {
            if (keys.containsAll(innerColumns(List.of(condition)))) {
                conditions.add(condition);
                continue;
            }
            EquiCondition equality =
                    EquiCondition.of(condition, outer::contains).orElse(null);
            if (equality == null || Conditions.needsGuard(equality.right())) {
                return Optional.empty();
            }
            Column key = equality.right() instanceof Column column
                    ? column
                    : columns.create("key", equality.right().type());
            if (!key.equals(equality.right())) {
                computed.add(new Assignment(key, equality.right()));
            }
            keys.add(key);
            conditions.add(new EquiCondition(equality.left(), key, equality.matchesNull()).condition());
        }
        return Optional.of(new Grouped(Nodes.extend(input.plan(), computed), List.copyOf(keys), conditions));
    }

    private Optional<Pulled> innerJoin(LogicalJoin join, Pulled left, Pulled right) {
        LogicalJoin product =
                new LogicalJoin(JoinKind.INNER, left.plan(), right.plan(), Literal.TRUE, null, join.fixedOrder());
        Expression condition = Expressions.and(Lists.concat(right.conditions(), List.of(join.condition())));
        return restrict(new Pulled(product, left.conditions()), condition).map(pulled -> {
            Expression kept = pulled.plan() instanceof LogicalFilter filter ? filter.condition() : Literal.TRUE;
            return new Pulled(
                    new LogicalJoin(JoinKind.INNER, left.plan(), right.plan(), kept, null, join.fixedOrder()),
                    pulled.conditions());
        });
    }

    private Optional<Pulled> restrict(Pulled input, Expression condition) {
        List<Expression> lifted = new ArrayList<>(input.conditions());
        List<Expression> kept = new ArrayList<>();
        for (Expression conjunct : conjuncts(condition)) {
            if (!Conditions.readsAny(conjunct, outer) && (lifted.isEmpty() || !Conditions.needsGuard(conjunct))) {
                kept.add(conjunct);
            } else if (Expressions.isDeterministic(conjunct)) {
                withinSubquery(conjunct, lifted).ifPresentOrElse(kept::add, () -> lifted.add(conjunct));
            } else {
                return Optional.empty();
            }
        }
        return Optional.of(new Pulled(Nodes.filter(input.plan(), kept), lifted));
    }

    /** Given {@code c = a}, turns {@code e = a} into {@code c = e}, which may be all that joins two inner tables. */
    private Optional<Expression> withinSubquery(Expression conjunct, List<Expression> lifted) {
        return EquiCondition.of(conjunct, outer::contains)
                .filter(equality -> !equality.matchesNull() && Conditions.isHarmless(conjunct))
                .flatMap(equality -> EquiCondition.among(lifted, outer::contains).stream()
                        .filter(earlier ->
                                earlier.left().equals(equality.left()) && Conditions.isHarmless(earlier.right()))
                        .findFirst()
                        .map(earlier -> new Comparison(Operator.EQUAL, earlier.right(), equality.right())));
    }

    private Optional<Pulled> pullFromLeft(LogicalPlan node, LogicalJoin join) {
        boolean canFail = (join.kind() == JoinKind.SINGLE && !PlanProperties.matchesAtMostOnce(join))
                || (node instanceof LogicalDependentJoin
                        && LogicalPlans.nodes(join.right()).stream().anyMatch(CorrelationPullUp::canFail));
        if (canFail || join.kind().keepsUnmatchedRight() || !join.kind().outputsLeft() || isCorrelated(join.right())) {
            return Optional.empty();
        }
        return pull(join.left())
                .map(left -> new Pulled(node.withInputs(List.of(left.plan(), join.right())), left.conditions()));
    }

    private boolean letsConditionsPass(LogicalPlan node) {
        return node.expressions().stream()
                .noneMatch(expression -> Conditions.readsAny(expression, outer) || Conditions.needsGuard(expression));
    }

    static boolean canFail(LogicalPlan node) {
        return node.expressions().stream().anyMatch(Conditions::needsGuard);
    }

    private boolean isCorrelated(LogicalPlan plan) {
        return !Collections.disjoint(LogicalPlans.freeColumns(plan), outer);
    }

    private List<Column> innerColumns(List<Expression> conditions) {
        return Lists.filter(columnsOf(conditions), column -> !outer.contains(column));
    }
}
