package dev.tenon.execute.join.range;

import dev.tenon.execute.join.hash.KeyGroups;
import dev.tenon.execute.join.match.IndexInput;
import dev.tenon.execute.join.match.JoinIndex;
import dev.tenon.plan.JoinInequality;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import java.util.Arrays;
import java.util.List;

/**
 * A range tree of running totals, for aggregates under bounds on two columns, as of overlapping intervals or dominated
 * points.
 *
 * <p>Each level cuts the positions into blocks of one size, sorts each block by the second column, and keeps running totals
 * in that order. A span of positions is a few whole blocks of each level, and the matches within a block are one running
 * total, which a binary search finds. The blocks of level 0 are single positions.
 */
final class RangeTree {
    /** The logarithm of each level's block size. Few levels save memory, at the cost of up to 15 blocks of each at each end. */
    private static final int[] BLOCK_BITS = {0, 4, 8, 12, 16};

    static final int NODES_PER_ROW = BLOCK_BITS.length;

    /** The blocks of all levels but the last, at both ends of a span. */
    private static final int MAX_SMALL_BLOCKS = 2 * 15 * (NODES_PER_ROW - 1);

    private final SortedGroups sorted;
    private final SortedGroups second;
    private final int size;

    /** For each level, the rank of each node, counted from the end at which the bound holds. They ascend within a block. */
    private final int[][] ranks = new int[NODES_PER_ROW][];

    RangeTree(SortedGroups sorted, JoinInequality bound, MergedStates states, IndexInput input) {
        this.sorted = sorted;
        this.second = new SortedGroups(KeyGroups.of(List.of(), input), List.of(bound), input);
        this.size = input.size();
        input.memory().grow((long) Integer.BYTES * NODES_PER_ROW * size);
        int[] positionOfRow = new int[size];
        for (int position = 0; position < size; position++) {
            positionOfRow[sorted.rows()[position]] = position;
        }
        // NULLs come after the values, and keep those ranks, which no bound reaches.
        int values = second.starts()[1];
        int[] positionOfRank = new int[size];
        for (int rank = 0; rank < size; rank++) {
            boolean reversed = bound.wantsGreaterBuild() && rank < values;
            positionOfRank[rank] = positionOfRow[second.rows()[reversed ? values - 1 - rank : rank]];
        }
        for (int level = 0; level < NODES_PER_ROW; level++) {
            fill(level, positionOfRank, states);
        }
    }

    JoinIndex.Finder newFinder() {
        return new CoveringNodes(MAX_SMALL_BLOCKS + (size >> BLOCK_BITS[NODES_PER_ROW - 1]) + 1) {
            private SortedGroups.Spans positions = NO_SPANS;
            private SortedGroups.Spans wanted = NO_SPANS;

            @Override
            void findSpans(Batch probe, Scratch scratch) {
                positions = sorted.find(probe, scratch);
                wanted = second.find(probe, scratch);
            }

            @Override
            int cover(int row, int[] nodes) {
                int rankLimit = wanted.to()[row] - wanted.from()[row];
                return nodesFor(positions.from()[row], positions.to()[row], rankLimit, nodes);
            }
        };
    }

    private void fill(int level, int[] positionOfRank, MergedStates states) {
        int bits = BLOCK_BITS[level];
        int[] filled = new int[(size >> bits) + 1];
        int[] rows = new int[size];
        ranks[level] = new int[size];
        for (int rank = 0; rank < size; rank++) {
            int block = positionOfRank[rank] >> bits;
            int node = (block << bits) + filled[block]++;
            ranks[level][node] = rank;
            rows[node] = sorted.rows()[positionOfRank[rank]];
        }
        states.place(rows, level * size);
        for (int block = 0; block < filled.length; block++) {
            int first = level * size + (block << bits);
            states.accumulate(first, first + filled[block], false);
        }
    }

    private int nodesFor(int from, int to, int rankLimit, int[] nodes) {
        int count = 0;
        int start = from;
        while (start < to) {
            int level = NODES_PER_ROW - 1;
            while (Integer.numberOfTrailingZeros(start) < BLOCK_BITS[level] || to - start < 1 << BLOCK_BITS[level]) {
                level--;
            }
            int end = start + (1 << BLOCK_BITS[level]);
            int found =
                    ranks[level][end - 1] < rankLimit ? end : Arrays.binarySearch(ranks[level], start, end, rankLimit);
            int past = found < 0 ? -found - 1 : found;
            nodes[count] = level * size + past - 1;
            count += past > start ? 1 : 0;
            start = end;
        }
        return count;
    }
}
