package dev.tenon.execute.window;

import dev.tenon.execute.aggregate.Accumulators;
import java.util.function.IntConsumer;

/**
 * A segment tree of aggregate states over numbered leaves: any run of leaves is the union of a logarithmic number of nodes.
 * Node {@code n} has the children {@code 2n} and {@code 2n + 1}, and the leaves come last. Nothing is ever subtracted, so
 * a huge or infinite value leaves no trace in the frames that do not hold it.
 */
final class SegmentTree {
    private final int leaves;
    private final Accumulators states;
    private final IntConsumer fillLeaf;
    private final boolean[] filled;

    /** A node is filled when it is first needed. {@code fillLeaf} is then given the leaf's number. */
    SegmentTree(int leaves, Accumulators states, IntConsumer fillLeaf) {
        this.leaves = leaves;
        this.states = states;
        this.fillLeaf = fillLeaf;
        this.filled = new boolean[2 * leaves];
        states.growEmpty(2 * leaves);
    }

    /** The group of the accumulators that stands for a leaf. */
    int groupOf(int leaf) {
        return leaves + leaf;
    }

    /** Gives the groups that together hold the leaves from {@code from} to just before {@code to}. */
    void cover(int from, int to, IntConsumer groups) {
        for (int low = groupOf(from), high = groupOf(to); low < high; low /= 2, high /= 2) {
            if (low % 2 == 1) {
                groups.accept(filled[low] ? low : fill(low));
                low++;
            }
            if (high % 2 == 1) {
                high--;
                groups.accept(filled[high] ? high : fill(high));
            }
        }
    }

    private int fill(int node) {
        if (!filled[node]) {
            filled[node] = true;
            if (node >= leaves) {
                fillLeaf.accept(node - leaves);
            } else {
                states.combine(fill(2 * node), node);
                states.combine(fill(2 * node + 1), node);
            }
        }
        return node;
    }
}
