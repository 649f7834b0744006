package dev.tenon.optimize.reduce;

import dev.tenon.expression.Expressions;
import dev.tenon.optimize.join.JoinPlanner;
import dev.tenon.optimize.join.graph.JoinGraph;
import dev.tenon.optimize.join.graph.JoinTree;
import dev.tenon.plan.Lists;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The join orders on which aggregation makes an acyclic query linear: each relation is joined to the finished subtrees of
 * its children in a {@link SpanningTree}. A subtree can then be grouped by the keys that it shares with its parent. The
 * order that is cheapest for making pairs seldom has that form.
 *
 * <pre>
 * (w JOIN x) JOIN (y JOIN z)   =&gt;   w JOIN (x JOIN (y JOIN z))    for the root w
 * </pre>
 */
final class RootedOrders {
    /** Bounds the planning time of a large query. */
    private static final int MAX_ROOTS = 12;

    private final JoinPlanner.Ordered joins;
    private final List<JoinTree.Leaf> leaves;

    private RootedOrders(JoinPlanner.Ordered joins) {
        this.joins = joins;
        this.leaves = joins.tree().leaves().stream()
                .sorted(Comparator.comparingInt(leaf -> Long.numberOfTrailingZeros(leaf.relations())))
                .toList();
    }

    /** One order for each root that has a legal one. The relations in {@code preferred} are tried first. */
    static List<JoinTree> of(JoinPlanner.Ordered joins, long preferred) {
        JoinGraph graph = joins.graph();
        List<Long> connected = new ArrayList<>();
        graph.equalColumns().all().forEach(members -> connected.add(graph.relationsOf(Expressions.and(members))));
        graph.conditions().forEach(condition -> connected.add(graph.relationsOf(condition)));
        RootedOrders orders = new RootedOrders(joins);
        int[][] weights = SpanningTree.weights(orders.leaves.size(), Lists.map(connected, orders::leavesOf));
        long first = orders.leavesOf(preferred);
        return IntStream.range(0, weights.length)
                .boxed()
                .sorted(Comparator.comparing(root -> (first >>> root & 1) == 0))
                .limit(MAX_ROOTS)
                .map(root -> orders.join(SpanningTree.of(weights, root), root))
                .filter(forest -> forest.size() == 1)
                .map(forest -> forest.get(0))
                .toList();
    }

    /** The positions of the leaves that have any of these relations. A multiway join is one leaf. */
    private long leavesOf(long relations) {
        return IntStream.range(0, leaves.size())
                .filter(leaf -> (leaves.get(leaf).relations() & relations) != 0)
                .mapToLong(leaf -> 1L << leaf)
                .sum();
    }

    /**
     * Joins a relation to its children, the one that leaves the fewest rows first. The subtrees that an outer or semi join
     * keeps from being joined here are returned too, for an ancestor to join.
     */
    private List<JoinTree> join(SpanningTree shape, int relation) {
        List<JoinTree> waiting = new ArrayList<>();
        shape.childrenOf(relation).forEach(child -> waiting.addAll(join(shape, child)));
        JoinTree tree = leaves.get(relation);
        while (true) {
            JoinTree parent = tree;
            Optional<JoinTree> next = waiting.stream()
                    .flatMap(child -> joins.candidates().cheapestJoin(parent, child).stream())
                    .min(Comparator.comparingDouble(joined -> joined.estimate().rows()));
            if (next.isEmpty()) {
                return Lists.concat(List.of(tree), waiting);
            }
            tree = next.get();
            waiting.removeIf(child -> (child.relations() & next.get().relations()) != 0);
        }
    }
}
