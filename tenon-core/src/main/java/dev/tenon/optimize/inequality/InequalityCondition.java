package dev.tenon.optimize.inequality;

import dev.tenon.expression.Column;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.optimize.tree.Conditions;
import dev.tenon.optimize.tree.EquiCondition;
import dev.tenon.plan.JoinInequality;
import dev.tenon.plan.JoinKey;
import dev.tenon.plan.JoinSearch;
import dev.tenon.plan.Lists;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * A join condition that consists of equalities, inequalities and conditions on the left row alone. For one left row, the
 * matches are then a range of the right rows with its keys.
 *
 * @param bounds the inequalities, each with the left side's operand on the left
 */
public record InequalityCondition(List<EquiCondition> keys, List<Comparison> bounds, List<Expression> onLeft) {
    /**
     * The inequality by which an ASOF join finds the first match in some order, and the conditions to test on that row. If
     * it fails one of those, so does every row that is farther away.
     */
    public record Nearest(Comparison bound, List<Expression> checks) {}

    /**
     * Splits the conjuncts. The callers evaluate each operand for all rows of its side, so none may be volatile or
     * {@linkplain Conditions#needsGuard need a guard}.
     */
    public static Optional<InequalityCondition> of(List<Expression> conjuncts, Predicate<Column> isLeft) {
        List<EquiCondition> keys = new ArrayList<>();
        Set<Comparison> bounds = new LinkedHashSet<>();
        List<Expression> onLeft = new ArrayList<>();
        for (Expression conjunct : conjuncts) {
            Optional<EquiCondition> key = EquiCondition.of(conjunct, isLeft);
            Optional<Comparison> bound = Conditions.acrossJoin(conjunct, isLeft)
                    .filter(comparison -> comparison.operator().isInequality())
                    .or(() -> RowComparison.asInequality(conjunct, isLeft))
                    .or(() -> RowComparison.withOpenEnd(conjunct, isLeft));
            if (!Expressions.isDeterministic(conjunct) || Conditions.needsGuard(conjunct)) {
                return Optional.empty();
            } else if (key.isPresent()) {
                keys.add(key.get());
            } else if (bound.isPresent()) {
                bounds.add(bound.get());
            } else if (Expressions.columnsOf(conjunct).stream().allMatch(isLeft)) {
                onLeft.add(conjunct);
            } else {
                return Optional.empty();
            }
        }
        return Optional.of(new InequalityCondition(List.copyOf(keys), List.copyOf(bounds), List.copyOf(onLeft)));
    }

    /**
     * How to find the match that sorts first by this key. All inequalities must bound the key, and exactly one from the end
     * at which the order starts: {@code t <= x} or {@code t < x} for {@code ORDER BY t DESC}.
     */
    public Optional<Nearest> nearest(Expression sortKey, boolean descending) {
        Predicate<Expression> isConstant = operand -> (operand instanceof Literal literal && literal.value() != null)
                || bounds.stream().anyMatch(bound -> bound.left().equals(operand));
        Monotonic order = Monotonic.of(sortKey, isConstant);
        List<Comparison> near = new ArrayList<>();
        List<Expression> checks = new ArrayList<>(onLeft);
        for (Comparison bound : bounds) {
            Monotonic bounded = Monotonic.of(bound.right(), isConstant);
            boolean limitsRootFromAbove = bound.operator().isUpperBound() != bounded.increasing();
            if (!bounded.root().equals(order.root())) {
                return Optional.empty();
            } else if (limitsRootFromAbove == (descending == order.increasing())) {
                near.add(bound);
            } else {
                checks.add(bound);
            }
        }
        return near.size() == 1 ? Optional.of(new Nearest(near.get(0), List.copyOf(checks))) : Optional.empty();
    }

    /**
     * The order with its first keys combined into one, if those are the fields of a {@link RowComparison} among the bounds.
     * That sorts NULLs its own way, so no field after the first may have any.
     */
    public List<OrderKey> combineFields(List<OrderKey> order, Predicate<Expression> isNeverNull) {
        for (int count = 2; count <= order.size(); count++) {
            if (!isNeverNull.test(order.get(count - 1).value())) {
                break;
            }
            Expression row = RowComparison.sortKey(order.subList(0, count));
            if (bounds.stream().anyMatch(bound -> bound.right().equals(row))) {
                OrderKey combined = new OrderKey(row, order.get(0).descending(), false);
                return Lists.concat(List.of(combined), order.subList(count, order.size()));
            }
        }
        return order;
    }

    static JoinKey.NullRule nullRule(EquiCondition key) {
        return key.matchesNull() ? JoinKey.NullRule.MATCHES_NULL : JoinKey.NullRule.NO_MATCH;
    }

    /** The search by the keys and these inequalities. Each side's operands become its columns. */
    public JoinSearch search(List<Comparison> inequalities, ComputedColumns left, ComputedColumns right) {
        return new JoinSearch(
                Lists.map(keys, key -> new JoinKey(left.of(key.left()), right.of(key.right()), nullRule(key))),
                Lists.map(
                        inequalities,
                        bound -> new JoinInequality(left.of(bound.left()), bound.operator(), right.of(bound.right()))),
                List.of());
    }
}
