package dev.tenon.optimize.reduce;

import dev.tenon.optimize.estimate.Estimate;
import dev.tenon.optimize.join.graph.JoinTree;
import dev.tenon.optimize.tree.EquiCondition;
import dev.tenon.plan.JoinKind;
import java.util.List;

/**
 * A pessimistic view of how many rows joins make. The estimates take keys to be evenly spread. If both sides of a join have
 * hubs, they are often the same keys, which then make most of the pairs.
 */
final class Fanout {
    /** Less skew than this is what chance gives keys that are evenly spread. */
    private static final double MIN_SKEW = 2;

    /** A join multiplies rows if it makes this many for each row of its larger input. */
    private static final double MIN_FANOUT = 2;

    private Fanout() {}

    /** The factor by which common hubs would raise the join's pairs. */
    static double skew(JoinKind kind, List<EquiCondition> keys, Estimate probe, Estimate build) {
        double skew = keys.isEmpty() || !kind.outputsLeft() || !kind.outputsRight() ? 1 : Double.POSITIVE_INFINITY;
        for (EquiCondition key : keys) {
            skew = Math.min(
                    skew,
                    Math.min(probe.of(key.left()).skew(), build.of(key.right()).skew()));
        }
        return skew < MIN_SKEW ? 1 : skew;
    }

    static double skew(JoinTree.Node node) {
        return skew(
                node.kind(),
                node.condition().keys(),
                node.probe().estimate(),
                node.build().estimate());
    }

    static boolean multiplies(JoinTree.Node node) {
        return node.joined().rows() * skew(node)
                > MIN_FANOUT
                        * Math.max(
                                node.probe().estimate().rows(),
                                node.build().estimate().rows());
    }

    static boolean hasMultiplyingJoin(JoinTree tree) {
        return tree instanceof JoinTree.Node node
                && (multiplies(node) || hasMultiplyingJoin(node.probe()) || hasMultiplyingJoin(node.build()));
    }

    /** The tree's rows if the hubs of all its joins coincide. */
    static double rows(JoinTree tree) {
        return tree.estimate().rows() * skewWithin(tree);
    }

    static double inputRows(JoinTree tree) {
        return tree.leaves().stream()
                .mapToDouble(leaf -> leaf.estimate().rows())
                .sum();
    }

    private static double skewWithin(JoinTree tree) {
        return tree instanceof JoinTree.Node node
                ? skew(node)
                        * (node.kind().outputsLeft() ? skewWithin(node.probe()) : 1)
                        * (node.kind().outputsRight() ? skewWithin(node.build()) : 1)
                : 1;
    }
}
