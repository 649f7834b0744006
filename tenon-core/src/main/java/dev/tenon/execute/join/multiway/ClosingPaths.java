package dev.tenon.execute.join.multiway;

import java.util.Arrays;

/**
 * The input that closes a long cycle, reduced to the rows that can close it. In the cycle a, b, c, d, the paths a - d - c are
 * followed backwards from a once, and indexed by c. The search then meets them halfway: it drops each c that has no such path,
 * and finds the values of d for the others without an intersection.
 *
 * <p>Following those paths can cost far more than the search would, so it is done only when the search has spent as much on
 * the current a. That keeps the join within a constant of its bound.
 */
final class ClosingPaths {
    /** Binding a candidate and starting an intersection for it costs about as much as following this many paths. */
    private static final int CANDIDATE_COST = 32;

    /** The counts, the ends, the reached ids and the buffer of candidates. */
    private static final int INTS_PER_ID = 4;

    private static final long UNKNOWN = -1;

    private final SearchState state;
    private final Intersection targets;
    private final int[] starts;
    private final int[] sources;
    private final int idCount;

    /** For each source id, how many targets it reaches, and where those end in {@link #partners}. */
    private int[] counts = {};

    private int[] ends = {};
    private int[] partners = {};
    private int[] reached = {};
    private int[] kept = {};
    private int reachedCount;
    private long version;
    private long spent;
    private long paths;
    private boolean counted;
    private boolean listed;
    private boolean refused;

    /**
     * @param targets the candidates for d that a leaves
     * @param reversed the input's trie from d to c
     * @param idCount of c
     */
    ClosingPaths(SearchState state, Intersection targets, Trie reversed, int idCount) {
        this.state = state;
        this.targets = targets;
        this.starts = reversed.starts(0);
        this.sources = reversed.ids(1);
        this.idCount = idCount;
    }

    /** Whether the reduction has been made for the current binding. */
    boolean isReady() {
        return counted && version == state.version(targets.parent());
    }

    /** Adds work that the reduction would have saved. */
    void charge(long work) {
        spent += work;
    }

    /** Drops the candidates for c that have no partner, if the reduction has become worth making. */
    void filter(IdList candidates) {
        if (version != state.version(targets.parent())) {
            clear();
        }
        if (!counted && !countsPaths(candidates.size())) {
            return;
        }
        int count = candidates.size() > (long) Intersection.SEARCH_COST * reachedCount
                ? searchReached(candidates)
                : keepReached(candidates);
        candidates.set(kept, 0, count);
    }

    int countOf(int source) {
        return counts[source];
    }

    /** Points the list at the partners of a source. */
    void partnersOf(int source, IdList list) {
        if (!listed) {
            listPartners();
        }
        list.set(partners, ends[source] - counts[source], ends[source]);
    }

    private void clear() {
        for (int i = 0; i < reachedCount; i++) {
            counts[reached[i]] = 0;
        }
        version = state.version(targets.parent());
        reachedCount = 0;
        spent = 0;
        paths = UNKNOWN;
        counted = false;
        listed = false;
    }

    private boolean countsPaths(int candidates) {
        spent += (long) CANDIDATE_COST * candidates;
        if (refused || candidates == 0) {
            return false;
        }
        IdList list = targets.get();
        if (paths == UNKNOWN && spent >= list.size()) {
            paths = 0;
            for (int i = list.from; i < list.to; i++) {
                paths += starts[list.ids[i] + 1] - starts[list.ids[i]];
            }
        }
        if (paths == UNKNOWN || spent < paths || !allocates()) {
            return false;
        }
        for (int i = list.from; i < list.to; i++) {
            countSources(starts[list.ids[i]], starts[list.ids[i] + 1]);
        }
        state.work += paths;
        counted = true;
        return true;
    }

    private void countSources(int from, int to) {
        int count = reachedCount;
        for (int i = from; i < to; i++) {
            int source = sources[i];
            reached[count] = source;
            count += (counts[source]++ - 1) >>> (Integer.SIZE - 1);
        }
        reachedCount = count;
    }

    private boolean allocates() {
        if (counts.length == 0) {
            refused = !state.tryReserve(Integer.BYTES * ((long) INTS_PER_ID * (idCount + 1) + sources.length));
            if (refused) {
                return false;
            }
            counts = new int[idCount];
            ends = new int[idCount];
            reached = new int[idCount + 1];
            kept = new int[idCount + 1];
        }
        return true;
    }

    /** The targets ascend, and so do each source's partners. */
    private void listPartners() {
        if (partners.length < paths) {
            partners = new int[(int) Math.min(sources.length, 2 * paths)];
        }
        int place = 0;
        for (int i = 0; i < reachedCount; i++) {
            ends[reached[i]] = place;
            place += counts[reached[i]];
        }
        IdList list = targets.get();
        for (int i = list.from; i < list.to; i++) {
            int target = list.ids[i];
            for (int path = starts[target], end = starts[target + 1]; path < end; path++) {
                partners[ends[sources[path]]++] = target;
            }
        }
        state.work += paths;
        listed = true;
    }

    private int keepReached(IdList candidates) {
        int[] ids = candidates.ids;
        int count = 0;
        for (int i = candidates.from, end = candidates.to; i < end; i++) {
            int id = ids[i];
            kept[count] = id;
            count += -counts[id] >>> (Integer.SIZE - 1);
        }
        state.work += candidates.size();
        return count;
    }

    /** For the candidates of a hub, which far outnumber the reached ids. */
    private int searchReached(IdList candidates) {
        int count = 0;
        for (int i = 0; i < reachedCount; i++) {
            kept[count] = reached[i];
            count += candidates.find(reached[i]) < candidates.to ? 1 : 0;
        }
        Arrays.sort(kept, 0, count);
        state.work += reachedCount;
        return count;
    }
}
