package dev.tenon.optimize.join.graph;

import dev.tenon.expression.Column;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.optimize.tree.EquiCondition;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Finds the columns of a {@link JoinGraph} that may be filtered by the values of another column. */
public record FilterTargets(JoinGraph graph) {
    /**
     * The columns whose rows cannot affect the result unless their value occurs in {@code source}: its equivalence
     * class, and the keys that a directed join compares with a member of that, on a side whose unmatched rows it drops.
     */
    public Set<Column> targetsOf(Column source) {
        List<Column> equal = graph.equalColumns().classOf(source);
        Set<Column> targets = new LinkedHashSet<>(equal);
        for (DirectedJoin join : graph.directedJoins()) {
            for (EquiCondition key : EquiCondition.among(join.conditions(), equal::contains)) {
                if (key.left() instanceof Column
                        && key.right() instanceof Column other
                        && !key.matchesNull()
                        && dropsUnmatched(join, other)) {
                    targets.addAll(graph.equalColumns().classOf(other));
                }
            }
        }
        targets.removeIf(target -> graph.relationOf(target) == graph.relationOf(source));
        return targets;
    }

    /**
     * The equalities with a computed operand by which a row cannot affect the result unless the value of the right operand occurs
     * among those of the left. Each operand reads one relation, which no join pads before the equality is tested.
     */
    public List<EquiCondition> computedEqualities() {
        List<EquiCondition> found = new ArrayList<>();
        for (JoinGraph.Restriction restriction : graph.restrictions()) {
            found.addAll(computed(restriction.condition(), -1L));
        }
        for (DirectedJoin join : graph.directedJoins()) {
            for (Expression condition : join.conditions()) {
                for (EquiCondition key : computed(condition, 0)) {
                    if (isOnRight(join, key.left()) != isOnRight(join, key.right())
                            && dropsUnmatched(join, firstColumn(key.right()))
                            && !graph.isPaddedWithin(
                                    firstColumn(key.left()),
                                    isOnRight(join, key.left()) ? join.right() : ~join.right())) {
                        found.add(key);
                    }
                }
            }
        }
        return found;
    }

    /** Both directions of such an equality, unless a join within {@code scope} pads one of its relations. */
    private List<EquiCondition> computed(Expression condition, long scope) {
        if (!(condition instanceof Comparison equality)
                || equality.operator() != Comparison.Operator.EQUAL
                || equality.children().stream().allMatch(Column.class::isInstance)
                || Long.bitCount(graph.relationsOf(equality)) != 2
                || equality.children().stream()
                        .anyMatch(operand -> Long.bitCount(graph.relationsOf(operand)) != 1
                                || graph.isPaddedWithin(firstColumn(operand), scope))) {
            return List.of();
        }
        EquiCondition key = new EquiCondition(equality.left(), equality.right(), false);
        return List.of(key, key.mirrored());
    }

    private boolean isOnRight(DirectedJoin join, Expression operand) {
        return (graph.relationsOf(operand) & join.right()) != 0;
    }

    private static Column firstColumn(Expression operand) {
        return Expressions.columnsOf(operand).iterator().next();
    }

    /** A column that some other join pads is left alone, as a filter would add padded rows. */
    private boolean dropsUnmatched(DirectedJoin join, Column column) {
        return (graph.relationOf(column) & join.right()) != 0
                ? !join.kind().keepsUnmatchedRight() && !graph.isPaddedWithin(column, join.right())
                : !join.kind().keepsUnmatchedLeft() && !graph.isPaddedWithin(column, ~join.right());
    }
}
