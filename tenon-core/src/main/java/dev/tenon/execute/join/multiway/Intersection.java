package dev.tenon.execute.join.multiway;

import org.jspecify.annotations.Nullable;

/**
 * The intersection of one input's partner list for a variable with the lists that become known before it. It is computed when
 * first asked for, and kept until the variable that its list depends on is bound again. So in a clique of a, b, c and d, the
 * common partners of a and b are found once for all values of c.
 *
 * <p>Intersecting takes time in proportion to the shorter list, up to a logarithm, which is what bounds the join. A list that
 * is intersected often is marked in a bitmap, which tests an id without a branch.
 */
final class Intersection {
    /** Finding an id in a list by galloping costs about as much as testing this many in a bitmap. */
    static final int SEARCH_COST = 16;

    private final SearchState state;
    private final @Nullable Intersection previous;
    private final int[] starts;
    private final int[] ids;
    private final int parent;
    private final int parentSlot;
    private final int idCount;
    private final Bounds bounds;
    private final IdList own = new IdList();
    private final IdList result = new IdList();
    private int[] buffer = {};
    private long[] marks = {};
    private boolean marked;
    private long searchWork;
    private long version;

    Intersection(
            SearchState state,
            TrieIndex index,
            int input,
            int variable,
            Bounds bounds,
            @Nullable Intersection previous) {
        int depth = index.order().depth(input, variable);
        this.state = state;
        this.previous = previous;
        this.starts = index.trie(input).starts(depth - 1);
        this.ids = index.trie(input).ids(depth);
        this.parent = index.order().parent(input, variable);
        this.parentSlot = state.slot(input, parent);
        this.idCount = index.dictionary(variable).size();
        this.bounds = bounds;
    }

    /** The last variable that the result depends on. */
    int parent() {
        return parent;
    }

    /** The ids for the current binding, which the caller must not change. */
    IdList get() {
        if (version != state.version(parent)) {
            version = state.version(parent);
            compute();
        }
        return result;
    }

    private void compute() {
        unmark();
        int node = state.slots[parentSlot];
        own.set(ids, starts[node], starts[node + 1]);
        bounds.narrow(own, state.slots);
        if (previous == null || own.size() == 0) {
            result.set(own);
            return;
        }
        IdList other = previous.get();
        // One more, for the store that a test without a branch makes after the last match.
        int[] found = state.atLeast(buffer, Math.min(own.size(), other.size()) + 1);
        if (found != buffer) {
            buffer = found;
        }
        int count;
        if (own.size() > (long) SEARCH_COST * other.size()) {
            count = searchEach(other, own, found);
        } else if (previous.isWorthMarking(own.size())) {
            count = keepMarked(own, previous.marks, found);
        } else {
            count = own.size() < other.size() ? searchEach(own, other, found) : searchEach(other, own, found);
        }
        result.set(found, 0, count);
    }

    /** Marks the result once searching in it has cost as much as marking it would, and tells whether it is marked. */
    private boolean isWorthMarking(int searches) {
        if (!marked) {
            searchWork += (long) SEARCH_COST * searches;
            if (searchWork >= result.size()) {
                mark();
            }
        }
        return marked;
    }

    private void mark() {
        if (marks.length == 0) {
            state.reserve(idCount / Byte.SIZE + Long.BYTES);
            marks = new long[idCount / Long.SIZE + 1];
        }
        int[] members = result.ids;
        for (int i = result.from; i < result.to; i++) {
            marks[members[i] >>> 6] |= 1L << members[i];
        }
        state.work += result.size();
        marked = true;
    }

    private void unmark() {
        searchWork = 0;
        if (marked) {
            int[] members = result.ids;
            for (int i = result.from; i < result.to; i++) {
                marks[members[i] >>> 6] = 0;
            }
            marked = false;
        }
    }

    private int keepMarked(IdList list, long[] bitmap, int[] found) {
        int[] members = list.ids;
        int count = 0;
        for (int i = list.from, end = list.to; i < end; i++) {
            int id = members[i];
            found[count] = id;
            count += (int) (bitmap[id >>> 6] >>> id) & 1;
        }
        state.work += list.size();
        return count;
    }

    private int searchEach(IdList shorter, IdList longer, int[] found) {
        int count = 0;
        int position = longer.from;
        for (int i = shorter.from; i < shorter.to && position < longer.to; i++) {
            int id = shorter.ids[i];
            position = IdList.gallop(longer.ids, position, longer.to, id);
            found[count] = id;
            count += position < longer.to && longer.ids[position] == id ? 1 : 0;
        }
        state.work += shorter.size();
        return count;
    }
}
