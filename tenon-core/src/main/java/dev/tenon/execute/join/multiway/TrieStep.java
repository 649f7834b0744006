package dev.tenon.execute.join.multiway;

/** Moves one input down its trie when a variable is bound. Candidates ascend, so it gallops on from the previous one. */
final class TrieStep {
    private final Trie trie;
    private final int depth;
    private final int[] starts;
    private final int[] ids;
    private final int parentSlot;
    private final int slot;
    private final boolean weighs;
    private int position;
    private int end;

    /** @param weighs whether the node is a leaf, whose rows are to be counted */
    TrieStep(Trie trie, int depth, int parentSlot, int slot, boolean weighs) {
        this.trie = trie;
        this.depth = depth;
        this.starts = trie.starts(Math.max(0, depth - 1));
        this.ids = trie.ids(depth);
        this.parentSlot = parentSlot;
        this.slot = slot;
        this.weighs = weighs;
    }

    void open(int[] slots) {
        if (depth > 0) {
            position = starts[slots[parentSlot]];
            end = starts[slots[parentSlot] + 1];
        }
    }

    /**
     * Stores the node of a candidate in its slot. Returns 0 if the input lacks the id, which only its first variable can find;
     * and otherwise the node's rows if it weighs, or 1.
     */
    int advance(int id, int[] slots) {
        if (depth == 0) {
            int children = starts[id + 1] - starts[id];
            return weighs ? children : Math.min(1, children);
        }
        int node = ids[position] == id ? position : IdList.gallop(ids, position, end, id);
        position = node + 1;
        slots[slot] = node;
        return weighs ? trie.rowCount(node) : 1;
    }
}
