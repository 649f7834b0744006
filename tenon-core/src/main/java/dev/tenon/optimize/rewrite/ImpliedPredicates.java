package dev.tenon.optimize.rewrite;

import static dev.tenon.expression.Expressions.conjuncts;
import static dev.tenon.expression.Expressions.disjuncts;

import dev.tenon.expression.Column;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Comparison.Operator;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.InList;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Or;
import dev.tenon.optimize.tree.Conditions;
import dev.tenon.optimize.tree.EquivalenceClasses;
import dev.tenon.optimize.tree.TryExpressions;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.Lists;
import dev.tenon.plan.logical.LogicalAggregate;
import dev.tenon.plan.logical.LogicalFilter;
import dev.tenon.plan.logical.LogicalJoin;
import dev.tenon.plan.logical.LogicalLimit;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalPlans;
import dev.tenon.plan.logical.LogicalProject;
import dev.tenon.plan.logical.LogicalSort;
import dev.tenon.plan.logical.LogicalWindow;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Derives conditions that a row of one join input must satisfy to have a match (transitive predicates). They do not
 * change the result, but filter that input before the join.
 *
 * <pre>
 * r.a = s.c, where r.a > 5                        =>  s.c > 5
 * (r.a = 1 AND s.c = 2) OR (r.a = 3 AND s.c = 4)  =>  s.c = 2 OR s.c = 4
 * CAST(s.t AS INTEGER) > 5                        =>  TRY_CAST(s.t AS INTEGER) > 5 IS NOT FALSE
 * </pre>
 *
 * A condition that can fail has to wait for the join. What it implies keeps the rows on which it fails, so those still raise
 * their error if they have a match.
 */
final class ImpliedPredicates {
    private final EquivalenceClasses equal = new EquivalenceClasses();
    /** Comparisons of a column with constants. */
    private final List<Expression> restrictions = new ArrayList<>();

    private ImpliedPredicates() {}

    /** The conditions on {@code side} that follow from the join condition and from the other side with its filters. */
    static List<Expression> on(
            LogicalPlan side, List<Expression> joinCondition, LogicalPlan other, List<Expression> otherFilters) {
        if (joinCondition.isEmpty()) {
            return List.of();
        }
        ImpliedPredicates known = new ImpliedPredicates();
        known.learn(other);
        otherFilters.forEach(known::learn);
        joinCondition.forEach(known::learn);
        Set<Column> columns = Set.copyOf(side.columns());
        List<Expression> implied = new ArrayList<>();
        for (Expression restriction : known.restrictions) {
            Column restricted = (Column) restriction.children().get(0);
            for (Column equivalent : Lists.filter(known.equal.classOf(restricted), columns::contains)) {
                implied.add(Expressions.substitute(restriction, Map.of(restricted, equivalent)));
            }
        }
        for (Expression conjunct : joinCondition) {
            if (conjunct instanceof Or || (Expressions.canFail(conjunct) && !spansJoin(side, conjunct))) {
                implied.addAll(weaken(conjunct, columns));
            }
        }
        return implied;
    }

    /**
     * The condition that a disjunction implies for these columns alone. There is none unless every branch restricts
     * them.
     */
    private static List<Expression> weaken(Expression disjunction, Set<Column> columns) {
        List<Expression> arms = Lists.map(
                disjuncts(disjunction),
                arm -> Expressions.and(conjuncts(arm).stream()
                        .filter(conjunct -> Conditions.readsOnly(conjunct, columns))
                        .flatMap(conjunct -> holdsOrFails(conjunct).stream())
                        .toList()));
        return arms.contains(Literal.TRUE) ? List.of() : conjuncts(Expressions.or(Lists.union(arms, List.of())));
    }

    /** Such a condition would be tested on pairs, where a join can search by its solved form. */
    private static boolean spansJoin(LogicalPlan side, Expression condition) {
        return LogicalPlans.nodes(side).stream()
                .anyMatch(node -> node instanceof LogicalJoin
                        && node.inputs().stream().allMatch(input -> Conditions.readsAny(condition, input.columns())));
    }

    private static Optional<Expression> holdsOrFails(Expression condition) {
        return TryExpressions.of(condition)
                .map(tried ->
                        tried.equals(condition) ? tried : new Comparison(Operator.DISTINCT, tried, Literal.FALSE));
    }

    /** Collects the equalities and restrictions that hold for every row of the plan. */
    private void learn(LogicalPlan plan) {
        if (plan instanceof LogicalFilter filter) {
            conjuncts(filter.condition()).forEach(this::learn);
            learn(filter.input());
        } else if (plan instanceof LogicalProject project) {
            for (Assignment assignment : project.assignments()) {
                if (assignment.isNew() && assignment.value() instanceof Column source) {
                    equal.add(assignment.column(), source);
                }
            }
            learn(project.input());
        } else if (plan instanceof LogicalJoin join) {
            learnJoin(join);
        } else if (plan instanceof LogicalSort
                || plan instanceof LogicalLimit
                || plan instanceof LogicalWindow
                || (plan instanceof LogicalAggregate aggregate
                        && !aggregate.keys().isEmpty())) {
            learn(plan.inputs().get(0));
        }
    }

    private void learnJoin(LogicalJoin join) {
        boolean alwaysHasLeft = !join.kind().keepsUnmatchedRight();
        boolean alwaysHasRight = !join.kind().keepsUnmatchedLeft();
        if (alwaysHasLeft) {
            learn(join.left());
        }
        if (alwaysHasRight) {
            learn(join.right());
        }
        if (alwaysHasLeft && alwaysHasRight) {
            conjuncts(join.condition()).forEach(this::learn);
        }
    }

    private void learn(Expression condition) {
        if (condition instanceof InList list && list.input() instanceof Column) {
            restrictions.add(condition);
        } else if (condition instanceof Comparison comparison && comparison.left() instanceof Column column) {
            boolean equality =
                    comparison.operator() == Operator.EQUAL || comparison.operator() == Operator.NOT_DISTINCT;
            if (Expressions.isConstant(comparison.right())) {
                restrictions.add(condition);
            } else if (equality && comparison.right() instanceof Column equivalent) {
                equal.add(column, equivalent);
            }
        }
    }
}
