package dev.tenon.optimize.reduce;

import dev.tenon.plan.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A maximum spanning tree of a query's relations, by Prim's algorithm. If an edge weighs as much as the keys that its
 * relations share, and the query is acyclic, this is a join tree in Yannakakis's sense: a subtree shares keys with the other
 * relations only through its parent (Maier, "The Theory of Relational Databases").
 *
 * @param order the nodes, each after its parent
 * @param parents the parent of each node; the root is its own
 */
record SpanningTree(List<Integer> order, List<Integer> parents) {
    /** Of equally heavy edges, a node takes the one that is nearest to the root. */
    static SpanningTree of(int[][] weights, int root) {
        List<Integer> order = new ArrayList<>(List.of(root));
        List<Integer> parents = new ArrayList<>(Collections.nCopies(weights.length, root));
        List<Integer> waiting = new ArrayList<>(IntStream.range(0, weights.length)
                .filter(node -> node != root)
                .boxed()
                .toList());
        while (!waiting.isEmpty()) {
            Integer next = Collections.max(waiting, Comparator.comparingInt(node -> weights[node][parents.get(node)]));
            waiting.remove(next);
            order.add(next);
            for (int node : waiting) {
                if (weights[node][next] > weights[node][parents.get(node)]) {
                    parents.set(node, next);
                }
            }
        }
        return new SpanningTree(order, parents);
    }

    /** For each pair of nodes, the number of the sets that have both. A set is a bit mask. */
    static int[][] weights(int size, List<Long> sets) {
        int[][] weights = new int[size][size];
        for (long set : sets) {
            for (long ones = set; ones != 0; ones &= ones - 1) {
                for (long others = set; others != 0; others &= others - 1) {
                    weights[Long.numberOfTrailingZeros(ones)][Long.numberOfTrailingZeros(others)]++;
                }
            }
        }
        return weights;
    }

    int root() {
        return order.get(0);
    }

    List<Integer> childrenOf(int parent) {
        return Lists.filter(order, node -> node != parent && parents.get(node) == parent);
    }

    /** Whether the nodes of the set are connected by edges among themselves. */
    boolean connects(long set) {
        long edges = order.stream()
                .filter(node -> node != root() && (set >>> node & set >>> parents.get(node) & 1) != 0)
                .count();
        return edges == Long.bitCount(set) - 1;
    }
}
