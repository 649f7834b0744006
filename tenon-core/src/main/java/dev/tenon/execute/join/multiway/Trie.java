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

    /** While sorting: the rows before and after, their ids, and the histograms. */
    private static final int SORT_INTS_PER_ROW = 4;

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
        int[] sorted = matchableRows(input.ids());
        for (int depth = depths - 1; depth >= 0; depth--) {
            starts[0] = new int[input.idCounts().get(depth) + 1];
            sorted = CountingSort.sort(sorted, input.ids().get(depth), starts[0], parallel);
        }
        for (int depth = 1; depth < depths; depth++) {
            addLevel(depth, Rows.gather(input.ids().get(depth), sorted, sorted.length, Scratch.HEAP));
        }
        rows = input.keepsRows() ? sorted : NONE;
        hasDuplicates = depths == 1 ? hasSeveralChildren(starts[0]) : ids[depths - 1].length < sorted.length;
        if (depths > 1 && !hasDuplicates) {
            starts[depths - 1] = NONE;
        }
    }

    /** The most memory that building a trie takes, apart from the arrays that are indexed by id. */
    static long bytesToBuild(long rows, int depths) {
        return Integer.BYTES * rows * Math.max(SORT_INTS_PER_ROW, 2L * depths);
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

    private static int[] matchableRows(List<int[]> columns) {
        int[] rows = Rows.range(0, columns.get(0).length, Scratch.HEAP);
        int count = rows.length;
        for (int[] ids : columns) {
            int kept = 0;
            for (int i = 0; i < count; i++) {
                int row = rows[i];
                rows[kept] = row;
                kept += ~ids[row] >>> (Integer.SIZE - 1);
            }
            count = kept;
        }
        return trimmed(rows, count);
    }

    /** Makes a node of each run of equal ids within a parent, whose range then counts nodes in place of rows. */
    private void addLevel(int depth, int[] sortedIds) {
        int[] ofParents = starts[depth - 1];
        int[] firstRows = new int[sortedIds.length + 1];
        int nodes = 0;
        int row = 0;
        for (int parent = 1; parent < ofParents.length; parent++) {
            int previous = KeyColumn.NO_MATCH;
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
