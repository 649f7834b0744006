package dev.tenon.optimize.join;

import dev.tenon.optimize.join.JoinCandidates.Candidate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * Orders a graph that is too large to search, by greedy operator ordering (Fegaras, "A New Heuristic for Optimizing Large
 * Queries"): of all trees that share a condition, it joins the two with the smallest result, until one is left.
 */
final class GreedyOrder {
    private static final Comparator<Candidate> SMALLEST_FIRST = Comparator.<Candidate>comparingDouble(
                    candidate -> candidate.tree().estimate().rows())
            .thenComparingDouble(Candidate::cost);

    private GreedyOrder() {}

    static JoinTree find(List<JoinTree> leaves, long[] neighbors, JoinCandidates candidates) {
        List<JoinTree> forest = new ArrayList<>();
        List<Candidate> joins = new ArrayList<>();
        leaves.forEach(leaf -> plant(leaf, forest, joins, neighbors, candidates));
        while (forest.size() > 1) {
            JoinTree chosen = Collections.min(joins, SMALLEST_FIRST).tree();
            forest.removeIf(tree -> (tree.relations() & chosen.relations()) != 0);
            joins.removeIf(join -> (join.tree().relations() & chosen.relations()) != 0);
            plant(chosen, forest, joins, neighbors, candidates);
        }
        return forest.get(0);
    }

    private static void plant(
            JoinTree tree, List<JoinTree> forest, List<Candidate> joins, long[] neighbors, JoinCandidates candidates) {
        long adjacent = JoinGraph.neighborsOf(tree.relations(), neighbors);
        for (JoinTree other : forest) {
            if ((other.relations() & adjacent) != 0) {
                candidates.join(other, tree).ifPresent(joins::add);
            }
        }
        forest.add(tree);
    }
}
