package dev.tenon.execute.join.multiway;

import dev.tenon.execute.pipeline.Parallel;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import java.util.Arrays;
import java.util.List;

/**
 * The rows of one input, sorted by the ids of its variables, with one level for each. For two variables it is a graph's
 * adjacency arrays. Read-only, and shared by threads.
 *
 * <pre>
 * rows (0,2) (0,1) (2,1) (0,2)     depth 0   node = id    starts 0 2 2 3
 *                                  depth 1   ids 1 2 1    starts 0 1 3 4     rows 1 0 3 2
 * </pre>
 *
 * A node's children are a range of the next level, with ascending and distinct ids. A leaf's are a range of the sorted rows, so
 * duplicate rows cost the search nothing. Rows with a key that matches nothing are left out.
 */
final class Trie {
    private static final int[] NONE = {};

    /** While sorting, beside the matchable rows: the values before and after, and their ids. */
    private static final int SORT_INTS_PER_ROW = 3;

    private final int[][] ids;
    private final int[][] starts;
    private final int[] rows;
    private final boolean hasDuplicates;

    /** What a trie is built from: for each depth, the id of each row and the number of ids. */
    record Input(List<int[]> ids, List<Integer> idCounts, boolean keepsRows) {
        /** Whether the two give the same trie, as the reads of one table do. */
        boolean isLike(Input other) {
            boolean alike = idCounts.equals(other.idCounts) && keepsRows == other.keepsRows;
            for (int depth = 0; alike && depth < ids.size(); depth++) {
                alike = Arrays.equals(ids.get(depth), other.ids.get(depth));
            }
            return alike;
        }

        /** The same pairs, from their second variable to their first. */
        Input reversed() {
            return new Input(List.of(ids.get(1), ids.get(0)), List.of(idCounts.get(1), idCounts.get(0)), false);
        }

        long bytesToBuild() {
            long mostIds = idCounts.stream().mapToLong(count -> count).max().orElseThrow();
            return Trie.bytesToBuild(ids.get(0).length, ids.size()) + 2 * Integer.BYTES * mostIds;
        }
    }

    Trie(Input input, Parallel parallel) {
        int depths = input.ids().size();
        ids = new int[depths][0];
        starts = new int[depths][];
        int[] matchable = matchableRows(input.ids());
        if (depths == 2 && !input.keepsRows()) {
            sortPairs(input, matchable, parallel);
            rows = NONE;
        } else {
            int[] sorted = sortRows(input, matchable, parallel);
            rows = input.keepsRows() ? sorted : NONE;
        }
        hasDuplicates = depths == 1 ? hasSeveralChildren(starts[0]) : ids[depths - 1].length < matchable.length;
        if (depths > 1 && !hasDuplicates) {
            starts[depths - 1] = NONE;
        }
    }

    /** The most memory that building a trie takes, apart from the arrays that are indexed by id. */
    static long bytesToBuild(long rows, int depths) {
        return Integer.BYTES * rows * (1 + Math.max(SORT_INTS_PER_ROW, 2L * depths));
    }

    int depths() {
        return ids.length;
    }

    /** The id of each node of a level below the first. */
    int[] ids(int depth) {
        return ids[depth];
    }

    /** The first child of each node of a level, and then the number of children. Not for the leaves of several levels. */
    int[] starts(int depth) {
        return starts[depth];
    }

    /** The number of children of the first level's node for this id. */
    int degree(int id) {
        return starts[0][id + 1] - starts[0][id];
    }

    boolean hasDuplicates() {
        return hasDuplicates;
    }

    int rowCount(int leaf) {
        int[] ofLeaves = starts[starts.length - 1];
        return hasDuplicates ? ofLeaves[leaf + 1] - ofLeaves[leaf] : 1;
    }

    /** The number in the input of one of a leaf's rows. Only for a trie that keeps its rows. */
    int row(int leaf, int index) {
        int[] ofLeaves = starts[starts.length - 1];
        return rows[ofLeaves.length == 0 ? leaf : ofLeaves[leaf] + index];
    }

    long retainedBytes() {
        long ints = rows.length;
        for (int depth = 0; depth < ids.length; depth++) {
            ints += (long) ids[depth].length + starts[depth].length;
        }
        return Integer.BYTES * ints;
    }

    /** Sorts by the last variable first, builds the levels, and returns the rows in order. */
    private int[] sortRows(Input input, int[] matchable, Parallel parallel) {
        int[] sorted = matchable;
        for (int depth = ids.length - 1; depth >= 0; depth--) {
            starts[0] = new int[input.idCounts().get(depth) + 1];
            sorted = CountingSort.sort(sorted, gather(input.ids().get(depth), sorted), starts[0], parallel);
        }
        for (int depth = 1; depth < ids.length; depth++) {
            addLevel(depth, gather(input.ids().get(depth), sorted));
        }
        return sorted;
    }

    /** As {@link #sortRows}, for edges without a payload. Each pass carries the other id, so none is fetched by its row. */
    private void sortPairs(Input input, int[] matchable, Parallel parallel) {
        int[] firsts = input.ids().get(0);
        int[] seconds = input.ids().get(1);
        boolean isWhole = matchable.length == firsts.length;
        int[] ofSeconds = new int[input.idCounts().get(1) + 1];
        firsts = CountingSort.sort(
                isWhole ? firsts : gather(firsts, matchable),
                isWhole ? seconds : gather(seconds, matchable),
                ofSeconds,
                parallel);
        // The rows are not needed again, so their array takes the sorted ids.
        for (int id = 0; id < ofSeconds.length - 1; id++) {
            Arrays.fill(matchable, ofSeconds[id], ofSeconds[id + 1], id);
        }
        starts[0] = new int[input.idCounts().get(0) + 1];
        addLevel(1, CountingSort.sort(matchable, firsts, starts[0], parallel));
    }

    private static int[] gather(int[] values, int[] rows) {
        return Rows.gather(values, rows, rows.length, Scratch.HEAP);
    }

    private static int[] matchableRows(List<int[]> columns) {
        int[] rows = new int[columns.get(0).length];
        Arrays.setAll(rows, row -> row);
        int count = rows.length;
        for (int[] ids : columns) {
            count = hasNoMatch(ids) ? keepMatchable(ids, rows, count) : count;
        }
        return trimmed(rows, count);
    }

    private static boolean hasNoMatch(int[] ids) {
        int bits = 0;
        for (int id : ids) {
            bits |= id;
        }
        return bits == EncodedKeys.NO_MATCH;
    }

    private static int keepMatchable(int[] ids, int[] rows, int count) {
        int kept = 0;
        for (int i = 0; i < count; i++) {
            int row = rows[i];
            rows[kept] = row;
            kept += ids[row] == EncodedKeys.NO_MATCH ? 0 : 1;
        }
        return kept;
    }

    /** Makes a node of each run of equal ids within a parent, whose range then counts nodes in place of rows. */
    private void addLevel(int depth, int[] sortedIds) {
        int[] ofParents = starts[depth - 1];
        int[] firstRows = new int[sortedIds.length + 1];
        int nodes = 0;
        int row = 0;
        for (int parent = 1; parent < ofParents.length; parent++) {
            int previous = EncodedKeys.NO_MATCH;
            for (int end = ofParents[parent]; row < end; row++) {
                int id = sortedIds[row];
                sortedIds[nodes] = id;
                firstRows[nodes] = row;
                nodes += id == previous ? 0 : 1;
                previous = id;
            }
            ofParents[parent] = nodes;
        }
        firstRows[nodes] = row;
        ids[depth] = trimmed(sortedIds, nodes);
        starts[depth] = trimmed(firstRows, nodes + 1);
    }

    private static boolean hasSeveralChildren(int[] starts) {
        boolean several = false;
        for (int node = 1; node < starts.length; node++) {
            several |= starts[node] - starts[node - 1] > 1;
        }
        return several;
    }

    private static int[] trimmed(int[] values, int length) {
        return length == values.length ? values : Arrays.copyOf(values, length);
    }
}
