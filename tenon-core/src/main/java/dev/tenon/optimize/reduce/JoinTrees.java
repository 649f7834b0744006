package dev.tenon.optimize.reduce;

import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.optimize.join.JoinPlanner;
import dev.tenon.optimize.join.graph.JoinTree;
import dev.tenon.optimize.tree.Nodes;
import dev.tenon.plan.Mark;
import dev.tenon.plan.logical.LogicalJoin;
import dev.tenon.plan.logical.LogicalPlan;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Turns the joins of a join tree back into logical ones. */
final class JoinTrees {
    private JoinTrees() {}

    /** The join over these inputs, without the filters on its output. */
    static LogicalJoin of(JoinTree.Node node, LogicalPlan probe, LogicalPlan build, UnaryOperator<Expression> rewrite) {
        Mark mark = node.mark();
        return new LogicalJoin(
                node.kind(),
                probe,
                build,
                rewrite.apply(Expressions.and(node.condition().conjuncts())),
                mark == null ? null : new Mark(mark.column(), rewrite.apply(mark.test())),
                node.sides() == JoinTree.Sides.WRITTEN);
    }

    /** The whole tree. {@code replaced} has plans for some subtrees, by their relations. */
    static LogicalPlan of(JoinTree tree, JoinPlanner.Ordered joins, Map<Long, LogicalPlan> replaced) {
        LogicalPlan given = replaced.get(tree.relations());
        if (given != null) {
            return given;
        }
        return tree.match(
                leaf -> Long.bitCount(leaf.relations()) > 1
                        ? of(joins.binaryJoins(leaf), joins, Map.of())
                        : joins.graph().relations().get(Long.numberOfTrailingZeros(leaf.relations())),
                node -> Nodes.filter(
                        of(
                                node,
                                of(node.probe(), joins, replaced),
                                of(node.build(), joins, replaced),
                                UnaryOperator.identity()),
                        node.filters()));
    }
}
