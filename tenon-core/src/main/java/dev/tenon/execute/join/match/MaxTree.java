package dev.tenon.execute.join.match;

import java.util.Arrays;

/**
 * A segment tree of maxima, which finds the next value at or above a threshold in O(log n). Node n has the children 2n
 * and 2n + 1.
 */
final class MaxTree {
    private final int leaves;
    private final int[] nodes;

    MaxTree(int[] values) {
        leaves = leavesFor(values.length);
        nodes = new int[2 * leaves];
        System.arraycopy(values, 0, nodes, leaves, values.length);
        Arrays.fill(nodes, leaves + values.length, nodes.length, Integer.MIN_VALUE);
        for (int node = leaves - 1; node > 0; node--) {
            nodes[node] = Math.max(nodes[2 * node], nodes[2 * node + 1]);
        }
    }

    static long bytesFor(int values) {
        return 2L * Integer.BYTES * leavesFor(values);
    }

    /** The first position from {@code from} on whose number is at least {@code threshold}, or one past all positions. */
    int firstAtLeast(int threshold, int from) {
        int node = leaves + from;
        while (nodes[node] < threshold) {
            // Climbs out of every subtree that ends here, and steps to the next one on the right.
            node = (node >>> Integer.numberOfTrailingZeros(~node)) + 1;
            if (node == 1) {
                return leaves;
            }
        }
        while (node < leaves) {
            node = nodes[2 * node] >= threshold ? 2 * node : 2 * node + 1;
        }
        return node - leaves;
    }

    /** More than there are values, so that a search may start just past the last. */
    private static int leavesFor(int values) {
        return Integer.highestOneBit(2 * values + 1);
    }
}
