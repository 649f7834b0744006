package dev.tenon.bind.planner;

import dev.tenon.bind.scope.BindErrors;
import dev.tenon.bind.scope.Projection;
import dev.tenon.error.Position;
import dev.tenon.expression.Case;
import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Expression;
import dev.tenon.expression.ExpressionPrinter;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.IsNull;
import dev.tenon.expression.Literal;
import dev.tenon.plan.JoinInequality;
import dev.tenon.plan.JoinKey;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.JoinSearch;
import dev.tenon.plan.Lists;
import dev.tenon.plan.SortKey;
import dev.tenon.plan.logical.LogicalAsOfJoin;
import dev.tenon.plan.logical.LogicalDependentJoin;
import dev.tenon.plan.logical.LogicalFilter;
import dev.tenon.plan.logical.LogicalLimit;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalSort;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Plans an ASOF join from its bound condition, which has exactly one inequality between the sides.
 *
 * <p>A one-sided conjunct is folded into that side's operand of the inequality, which becomes NULL where the conjunct
 * fails, so that the row matches nothing. A conjunct on both sides that is no equality can rule out the nearest row and
 * leave a farther one. Such a join is planned as the subquery that it stands for, and so is a lateral one.
 */
public final class AsOfJoinPlanner {
    private static final Set<Comparison.Operator> EQUALITIES =
            Set.of(Comparison.Operator.EQUAL, Comparison.Operator.NOT_DISTINCT);

    private final Side left;
    private final Side right;
    private final Position position;

    public AsOfJoinPlanner(LogicalPlan left, LogicalPlan right, ColumnFactory factory, Position position) {
        this.left = new Side(left, factory);
        this.right = new Side(right, factory);
        this.position = position;
    }

    public LogicalPlan bind(JoinKind kind, Expression condition, boolean lateral) {
        List<Comparison> equalities = new ArrayList<>();
        List<Comparison> inequalities = new ArrayList<>();
        boolean residual = false;
        for (Expression conjunct : Expressions.conjuncts(condition)) {
            Comparison comparison = oriented(conjunct);
            if (!right.isReadBy(conjunct)) {
                left.guards.add(conjunct);
            } else if (!left.isReadBy(conjunct)) {
                right.guards.add(conjunct);
            } else if (comparison != null && comparison.operator().isInequality()) {
                inequalities.add(comparison);
            } else if (comparison != null && EQUALITIES.contains(comparison.operator())) {
                equalities.add(comparison);
            } else {
                residual = true;
            }
        }
        if (inequalities.size() != 1) {
            throw BindErrors.invalid(
                    "An ASOF JOIN needs exactly one <, <=, > or >= between its sides, and this has "
                            + inequalities.size()
                            + (inequalities.isEmpty()
                                    ? ""
                                    : "; write a tolerance as a difference, such as a.t - b.t < 10"),
                    position);
        }
        Comparison nearest = inequalities.get(0);
        if (residual || lateral) {
            return asSubquery(kind, condition, nearest);
        }
        List<JoinKey> keys = Lists.map(equalities, this::key);
        JoinInequality bound =
                new JoinInequality(left.guarded(nearest.left()), nearest.operator(), right.guarded(nearest.right()));
        LogicalPlan join = new LogicalAsOfJoin(
                kind.keepsUnmatchedLeft() ? JoinKind.LEFT : JoinKind.INNER,
                left.projection.plan(),
                right.projection.plan(),
                new JoinSearch(keys, List.of(bound), List.of()));
        // A matched row's operand is never NULL.
        return kind == JoinKind.LEFT_ANTI ? new LogicalFilter(join, new IsNull(bound.build())) : join;
    }

    /** {@code LATERAL (SELECT * FROM right WHERE condition ORDER BY operand LIMIT 1)}. */
    private LogicalPlan asSubquery(JoinKind kind, Expression condition, Comparison nearest) {
        SortKey order =
                new SortKey(right.column(nearest.right()), !nearest.operator().isUpperBound(), false);
        LogicalPlan matches = new LogicalFilter(right.projection.plan(), condition);
        return new LogicalDependentJoin(
                kind,
                left.projection.plan(),
                kind.outputsRight() ? new LogicalLimit(new LogicalSort(matches, List.of(order)), 0, 1) : matches,
                Literal.TRUE,
                null);
    }

    private JoinKey key(Comparison equality) {
        return new JoinKey(
                left.column(equality.left()),
                right.column(equality.right()),
                equality.operator().isNullSafe() ? JoinKey.NullRule.MATCHES_NULL : JoinKey.NullRule.NO_MATCH);
    }

    /** The conjunct as a comparison of a left operand with a right one; null if it is none. */
    private @Nullable Comparison oriented(Expression conjunct) {
        if (conjunct instanceof Comparison written) {
            for (Comparison comparison : List.of(written, written.mirrored())) {
                if (!right.isReadBy(comparison.left()) && !left.isReadBy(comparison.right())) {
                    return comparison;
                }
            }
        }
        return null;
    }

    private static final class Side {
        final Set<Column> columns;
        final Projection projection;
        final List<Expression> guards = new ArrayList<>();

        Side(LogicalPlan plan, ColumnFactory factory) {
            this.columns = Set.copyOf(plan.columns());
            this.projection = Projection.extending(plan, factory);
        }

        boolean isReadBy(Expression expression) {
            return !Collections.disjoint(Expressions.columnsOf(expression), columns);
        }

        Column column(Expression value) {
            return value instanceof Column column ? column : projection.add(value, ExpressionPrinter.print(value));
        }

        Column guarded(Expression value) {
            return column(
                    guards.isEmpty()
                            ? value
                            : new Case(
                                    List.of(new Case.When(Expressions.and(guards), value)),
                                    Literal.nullOf(value.type())));
        }
    }
}
