package dev.tenon.optimize.join.order;

import dev.tenon.optimize.join.graph.Hypergraph;
import dev.tenon.optimize.join.graph.JoinTree;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * Greedy operator ordering (Fegaras, "A New Heuristic for Optimizing Large Queries"): each step joins the two connected
 * trees with the smallest result. Only the chosen join is costed.
 */
final class GreedyOrder {
    private static final Comparator<List<JoinTree.Node>> SMALLEST_FIRST = Comparator.comparing(
            joinsOfPair -> joinsOfPair.get(0),
            Comparator.<JoinTree.Node>comparingDouble(node -> node.estimate().rows())
                    .thenComparingDouble(node -> node.probe().estimate().rows()
                            + node.build().estimate().rows()));

    private final JoinCandidates candidates;
    private final Hypergraph graph;
    private final List<JoinTree> forest = new ArrayList<>();

    /** For each legal pair of connected trees, the ways to join them. */
    private final List<List<JoinTree.Node>> joins = new ArrayList<>();

    GreedyOrder(List<JoinTree> trees, Hypergraph graph, JoinCandidates candidates) {
        this.graph = graph;
        this.candidates = candidates;
        trees.forEach(this::addTree);
    }

    List<JoinTree> forest() {
        return forest;
    }

    /** Joins two trees of the forest. Returns false if no join is legal. */
    boolean step() {
        // A hint can leave trees that only a product connects.
        for (int index = 1; joins.isEmpty() && index < forest.size(); index++) {
            JoinTree tree = forest.get(index);
            forest.subList(0, index).forEach(other -> addPair(other, tree));
        }
        if (joins.isEmpty()) {
            return false;
        }
        JoinTree chosen = candidates
                .cheapest(Collections.min(joins, SMALLEST_FIRST))
                .orElseThrow()
                .tree();
        forest.removeIf(tree -> (tree.relations() & chosen.relations()) != 0);
        joins.removeIf(joinsOfPair -> (joinsOfPair.get(0).relations() & chosen.relations()) != 0);
        addTree(chosen);
        return true;
    }

    private void addTree(JoinTree tree) {
        for (JoinTree other : forest) {
            if (graph.connects(other.relations(), tree.relations())) {
                addPair(other, tree);
            }
        }
        forest.add(tree);
    }

    private void addPair(JoinTree one, JoinTree other) {
        List<JoinTree.Node> joinsOfPair = candidates.joins(one, other);
        if (!joinsOfPair.isEmpty()) {
            joins.add(joinsOfPair);
        }
    }
}
