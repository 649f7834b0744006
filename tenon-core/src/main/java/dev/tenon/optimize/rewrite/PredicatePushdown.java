package dev.tenon.optimize.rewrite;

import static dev.tenon.expression.Expressions.conjuncts;

import dev.tenon.expression.Column;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.optimize.tree.Conditions;
import dev.tenon.optimize.tree.Nodes;
import dev.tenon.optimize.tree.OptimizerContext;
import dev.tenon.optimize.tree.Plans;
import dev.tenon.optimize.tree.Rule;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.Lists;
import dev.tenon.plan.logical.LogicalAggregate;
import dev.tenon.plan.logical.LogicalAsOfJoin;
import dev.tenon.plan.logical.LogicalDependentJoin;
import dev.tenon.plan.logical.LogicalDistribute;
import dev.tenon.plan.logical.LogicalExpand;
import dev.tenon.plan.logical.LogicalFilter;
import dev.tenon.plan.logical.LogicalJoin;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalPlans;
import dev.tenon.plan.logical.LogicalProject;
import dev.tenon.plan.logical.LogicalSetOperation;
import dev.tenon.plan.logical.LogicalSort;
import dev.tenon.plan.logical.LogicalUnnest;
import dev.tenon.plan.logical.LogicalWindow;
import dev.tenon.plan.logical.LogicalWith;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Pushes each condition as close to the scans as is safe, and turns a filter over a cross product into a join.
 *
 * <pre>
 * Filter[a = c AND a > 5]          Join[a = c]
 *   Join                     =>      Filter[a > 5] Scan r
 *     Scan r                         Filter[c > 5] Scan s
 *     Scan s
 * </pre>
 *
 * It also applies {@link MarkToSemiJoin}, {@link ImpliedPredicates} and {@link FilterSharedRows}. A condition that can
 * fail never overtakes an earlier one, and never passes a join that drops rows, unless it is to be a hash key. A
 * volatile condition does not move. Neither does a correlated one, which unnesting needs at the top of its subquery.
 */
public final class PredicatePushdown {
    private final OptimizerContext context;

    public PredicatePushdown(OptimizerContext context) {
        this.context = context;
    }

    public LogicalPlan apply(LogicalPlan plan) {
        return push(plan, List.of());
    }

    /** Filters the plan by the conditions, which must be deterministic and read only its columns. */
    private LogicalPlan push(LogicalPlan plan, List<Expression> conditions) {
        if (plan instanceof LogicalFilter filter) {
            Set<Column> available = Set.copyOf(filter.columns());
            Routing routing =
                    new Routing().route(Lists.concat(conjuncts(filter.condition()), conditions), available, null);
            return Nodes.filter(push(filter.input(), routing.left), routing.staying);
        } else if (plan instanceof LogicalProject project) {
            return pushThroughProject(project, conditions);
        } else if (plan instanceof LogicalJoin join) {
            return pushIntoJoin(join, conditions, false);
        } else if (plan instanceof LogicalDependentJoin join) {
            return pushIntoJoin(Nodes.independent(join), conditions, true);
        } else if (plan instanceof LogicalAsOfJoin join) {
            Routing routing = new Routing(!join.kind().padsRight())
                    .route(conditions, join.left().columns(), null);
            return Nodes.filter(
                    join.withInputs(List.of(push(join.left(), routing.left), apply(join.right()))), routing.staying);
        } else if (plan instanceof LogicalSetOperation union) {
            return Plans.mapInputs(union, input -> {
                Map<Column, Column> names = Lists.zip(union.columns(), input.columns());
                return push(input, Lists.map(conditions, condition -> Expressions.substitute(condition, names)));
            });
        } else if (plan instanceof LogicalWith with) {
            LogicalPlan body = push(with.body(), conditions);
            List<Expression> shared =
                    context.apply(Rule.FILTER_SHARED_ROWS, List.of(), none -> FilterSharedRows.conditions(with, body));
            return new LogicalWith(with.id(), with.name(), push(with.definition(), shared), body);
        }
        Routing routing = new Routing(plan instanceof LogicalUnnest unnest && !unnest.outer())
                .route(conditions, transparentColumns(plan), null);
        return Nodes.filter(Plans.mapInputs(plan, input -> push(input, routing.left)), routing.staying);
    }

    /** The columns on which a filter commutes with the node; null if no filter does. */
    private static @Nullable Collection<Column> transparentColumns(LogicalPlan node) {
        if (node instanceof LogicalAggregate aggregate && !aggregate.keys().isEmpty()) {
            return aggregate.keys();
        } else if (node instanceof LogicalWindow window) {
            return window.partition();
        } else if (node instanceof LogicalUnnest unnest) {
            return unnest.input().columns();
        } else if (node instanceof LogicalExpand expand) {
            return Lists.filter(expand.columns(), expand.input().columns()::contains);
        }
        return node instanceof LogicalSort || node instanceof LogicalDistribute ? node.columns() : null;
    }

    private LogicalPlan pushThroughProject(LogicalProject project, List<Expression> conditions) {
        Map<Column, Expression> definitions = Nodes.definitions(project.assignments());
        List<Expression> passing = new ArrayList<>();
        List<Expression> staying = new ArrayList<>();
        Set<Column> available = Set.copyOf(project.input().columns());
        for (Expression condition : conditions) {
            Conditions.belowProjection(condition, definitions)
                    .filter(moved -> Conditions.readsOnly(moved, available)
                            && (staying.isEmpty() || !Expressions.canFail(condition)))
                    .ifPresentOrElse(moved -> passing.addAll(conjuncts(moved)), () -> staying.add(condition));
        }
        return Nodes.filter(new LogicalProject(push(project.input(), passing), project.assignments()), staying);
    }

    /** Nothing enters the right side of a dependent join, where it could hide a shape that is simple to unnest. */
    private LogicalPlan pushIntoJoin(LogicalJoin join, List<Expression> conditions, boolean dependent) {
        JoinKind kind = join.kind();
        Set<Column> left = Set.copyOf(join.left().columns());
        Set<Column> right = dependent ? null : Set.copyOf(join.right().columns());
        if (kind == JoinKind.INNER) {
            Routing all = new Routing(
                            condition -> isKeyWithin(join.left(), condition) || isKeyWithin(join.right(), condition))
                    .route(Lists.concat(conjuncts(join.condition()), conditions), left, right);
            return pushIntoSides(join, all, new Routing(), dependent);
        }
        Routing above = new Routing(!kind.keepsAllRowsOfOneSide())
                .route(
                        conditions,
                        kind.outputsLeft() && !kind.padsLeft() ? left : null,
                        kind.outputsRight() && !kind.padsRight() ? right : null);
        Optional<MarkToSemiJoin> semi =
                context.apply(Rule.MARK_TO_SEMI_JOIN, Optional.empty(), none -> MarkToSemiJoin.of(join, above.staying));
        LogicalJoin converted = semi.map(MarkToSemiJoin::join).orElse(join);
        Routing own = new Routing()
                .route(
                        conjuncts(converted.condition()),
                        converted.kind().keepsUnmatchedLeft() ? null : left,
                        converted.kind().keepsUnmatchedRight() ? null : right);
        LogicalPlan pushed = pushIntoSides(converted, own, above, dependent);
        return semi.map(done -> Nodes.filter(Nodes.extend(pushed, List.of(done.mark())), done.remaining(above.staying)))
                .orElseGet(() -> Nodes.filter(pushed, above.staying));
    }

    /**
     * Whether the condition is an equality between the sides of an inner join in the plan, and can fail only by
     * overflow.
     */
    private static boolean isKeyWithin(LogicalPlan plan, Expression condition) {
        if (!(plan instanceof LogicalJoin join)
                || join.kind() != JoinKind.INNER
                || !Conditions.readsOnly(condition, join.columns())) {
            return false;
        }
        return Conditions.acrossJoin(condition, join.left().columns()::contains)
                .map(comparison ->
                        comparison.operator() == Comparison.Operator.EQUAL && !Conditions.needsGuard(comparison))
                .orElseGet(() -> isKeyWithin(join.left(), condition) || isKeyWithin(join.right(), condition));
    }

    private LogicalPlan pushIntoSides(LogicalJoin join, Routing own, Routing above, boolean dependent) {
        List<Expression> toLeft = Lists.concat(above.left, own.left);
        List<Expression> toRight = Lists.concat(above.right, own.right);
        List<Expression> impliedLeft = join.kind().keepsUnmatchedLeft()
                ? List.of()
                : implied(join.left(), toLeft, own.staying, join.right(), toRight);
        List<Expression> impliedRight = dependent || join.kind().keepsUnmatchedRight()
                ? List.of()
                : implied(join.right(), toRight, own.staying, join.left(), toLeft);
        LogicalJoin pushed = new LogicalJoin(
                join.kind(),
                push(join.left(), Lists.union(toLeft, impliedLeft)),
                push(join.right(), Lists.union(toRight, impliedRight)),
                Conditions.allOf(own.staying),
                join.mark(),
                join.fixedOrder());
        return dependent ? Nodes.dependent(pushed) : pushed;
    }

    /** The implied predicates for one side of a join, which is already to be filtered by {@code sideFilters}. */
    private List<Expression> implied(
            LogicalPlan side,
            List<Expression> sideFilters,
            List<Expression> joinCondition,
            LogicalPlan other,
            List<Expression> otherFilters) {
        if (!context.enabled(Rule.IMPLIED_PREDICATES)) {
            return List.of();
        }
        List<Expression> implied = ImpliedPredicates.on(side, joinCondition, other, otherFilters);
        context.firedIf(
                Rule.IMPLIED_PREDICATES,
                () -> !Lists.concat(sideFilters, filtersIn(side)).containsAll(implied));
        return implied;
    }

    private static List<Expression> filtersIn(LogicalPlan plan) {
        return LogicalPlans.nodes(plan).stream()
                .flatMap(node ->
                        node instanceof LogicalFilter filter ? conjuncts(filter.condition()).stream() : Stream.empty())
                .toList();
    }

    /**
     * Partitions conditions, in order, into those for a node's left or only input, those for its right input, and those
     * that stay.
     */
    private static final class Routing {
        final List<Expression> left = new ArrayList<>();
        final List<Expression> right = new ArrayList<>();
        final List<Expression> staying = new ArrayList<>();
        private final boolean nodeDropsRows;
        /** Matches the conditions that may move although they can fail. */
        private final Predicate<Expression> isExempt;

        Routing() {
            this(false);
        }

        Routing(boolean nodeDropsRows) {
            this.nodeDropsRows = nodeDropsRows;
            this.isExempt = condition -> false;
        }

        Routing(Predicate<Expression> isExempt) {
            this.nodeDropsRows = false;
            this.isExempt = isExempt;
        }

        /** Null in place of a side's columns means that it accepts no conditions. */
        Routing route(
                List<Expression> conditions,
                @Nullable Collection<Column> leftColumns,
                @Nullable Collection<Column> rightColumns) {
            for (Expression condition : conditions) {
                if (mayMove(condition, leftColumns, right)) {
                    left.add(condition);
                } else if (mayMove(condition, rightColumns, left)) {
                    right.add(condition);
                } else {
                    staying.add(condition);
                }
            }
            return this;
        }

        private boolean mayMove(Expression condition, @Nullable Collection<Column> side, List<Expression> otherSide) {
            boolean guarded = nodeDropsRows || !staying.isEmpty() || !otherSide.isEmpty();
            return side != null
                    && Conditions.readsOnly(condition, side)
                    && Expressions.isDeterministic(condition)
                    && !(guarded && Expressions.canFail(condition) && !isExempt.test(condition));
        }
    }
}
