package dev.tenon.bind.planner;

import dev.tenon.bind.scope.BindErrors;
import dev.tenon.bind.scope.Projection;
import dev.tenon.error.Position;
import dev.tenon.error.TenonException;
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
import dev.tenon.plan.logical.LogicalAsOfJoin;
import dev.tenon.plan.logical.LogicalFilter;
import dev.tenon.plan.logical.LogicalPlan;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/**
 * Plans an ASOF join from its bound condition: any equalities, exactly one inequality, and any conjuncts on one side
 * only.
 *
 * <p>A one-sided conjunct is folded into that side's operand of the inequality, which becomes NULL where the conjunct
 * fails, so that the row matches nothing.
 */
public final class AsOfJoinPlanner {
    private final Side left;
    private final Side right;
    private final Position position;

    public AsOfJoinPlanner(LogicalPlan left, LogicalPlan right, ColumnFactory factory, Position position) {
        this.left = new Side(left, factory);
        this.right = new Side(right, factory);
        this.position = position;
    }

    public LogicalPlan bind(JoinKind kind, Expression condition) {
        List<JoinKey> keys = new ArrayList<>();
        List<Comparison> inequalities = new ArrayList<>();
        for (Expression conjunct : Expressions.conjuncts(condition)) {
            if (!right.isReadBy(conjunct)) {
                left.guards.add(conjunct);
            } else if (!left.isReadBy(conjunct)) {
                right.guards.add(conjunct);
            } else if (oriented(conjunct).operator().isInequality()) {
                inequalities.add(oriented(conjunct));
            } else {
                keys.add(key(oriented(conjunct)));
            }
        }
        if (inequalities.size() != 1) {
            throw BindErrors.invalid(
                    "An ASOF JOIN needs exactly one <, <=, > or >= between its sides, and this has "
                            + inequalities.size(),
                    position);
        }
        Comparison nearest = inequalities.get(0);
        JoinInequality bound =
                new JoinInequality(left.guarded(nearest.left()), nearest.operator(), right.guarded(nearest.right()));
        LogicalPlan join = new LogicalAsOfJoin(
                kind.keepsUnmatchedLeft() ? JoinKind.LEFT : JoinKind.INNER,
                left.projection.plan(),
                right.projection.plan(),
                new JoinSearch(List.copyOf(keys), List.of(bound), List.of()));
        // A matched row's operand is never NULL.
        return kind == JoinKind.LEFT_ANTI ? new LogicalFilter(join, new IsNull(bound.build())) : join;
    }

    private JoinKey key(Comparison equality) {
        JoinKey.NullRule nulls = switch (equality.operator()) {
            case EQUAL -> JoinKey.NullRule.NO_MATCH;
            case NOT_DISTINCT -> JoinKey.NullRule.MATCHES_NULL;
            default -> throw otherCondition();
        };
        return new JoinKey(left.column(equality.left()), right.column(equality.right()), nulls);
    }

    private Comparison oriented(Expression conjunct) {
        if (conjunct instanceof Comparison written) {
            for (Comparison comparison : List.of(written, written.mirrored())) {
                if (!right.isReadBy(comparison.left()) && !left.isReadBy(comparison.right())) {
                    return comparison;
                }
            }
        }
        throw otherCondition();
    }

    private TenonException otherCondition() {
        return BindErrors.unsupported(
                "A condition on both sides of an ASOF JOIN, other than equalities and one inequality,", position);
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
