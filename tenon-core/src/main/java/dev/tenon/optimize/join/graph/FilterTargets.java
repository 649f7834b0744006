package dev.tenon.optimize.join.graph;

import dev.tenon.expression.Column;
import dev.tenon.optimize.tree.EquiCondition;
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

    /** A column that some other join pads is left alone, as a filter would add padded rows. */
    private boolean dropsUnmatched(DirectedJoin join, Column column) {
        return (graph.relationOf(column) & join.right()) != 0
                ? !join.kind().keepsUnmatchedRight() && !graph.isPaddedWithin(column, join.right())
                : !join.kind().keepsUnmatchedLeft() && !graph.isPaddedWithin(column, ~join.right());
    }
}
