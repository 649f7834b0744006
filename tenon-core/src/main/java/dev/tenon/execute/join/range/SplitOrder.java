package dev.tenon.execute.join.range;

import java.util.Comparator;
import java.util.stream.IntStream;

/**
 * Chooses the dimension in which each level of a {@link KdTree} is split, so that its cells get the shape of the searches. Taking
 * the dimensions in turn would make a narrow band beside a wide one cross the square root of all cells.
 */
final class SplitOrder {
    /** The sample has 65,536 pairs, which tells a narrow band from a wide one in well under a millisecond. */
    private static final int SAMPLED_PROBE_ROWS = 32;

    private static final int SAMPLED_BUILD_ROWS = 2048;

    private SplitOrder() {}

    /** The dimension for each depth, from the codes of the build rows and the cuts of some probe rows. */
    static int[] of(long[][] codes, long[][] cuts, int probeRows) {
        int dimensions = codes.length;
        int[] pairsByOutcome = sample(codes, cuts, probeRows);
        // The other bound of a band is the one with which the fewest pairs pass.
        int[] partners = new int[dimensions];
        double[] cellToBand = new double[dimensions];
        for (int dimension = 0; dimension < dimensions; dimension++) {
            int own = 1 << dimension;
            partners[dimension] = IntStream.range(0, dimensions)
                    .boxed()
                    .min(Comparator.comparingInt(other -> passing(pairsByOutcome, own | (1 << other))))
                    .orElseThrow();
            cellToBand[dimension] = 1.0 / (1 + passing(pairsByOutcome, own | (1 << partners[dimension])));
        }
        int[] splits = new int[dimensions];
        int[] order = new int[Integer.SIZE];
        for (int depth = 0; depth < order.length; depth++) {
            order[depth] = IntStream.range(0, dimensions)
                    .boxed()
                    .max(Comparator.<Integer>comparingDouble(dimension ->
                                    Math.scalb(cellToBand[dimension], -splits[dimension] - splits[partners[dimension]]))
                            .thenComparingInt(dimension -> -splits[dimension]))
                    .orElseThrow();
            splits[order[depth]]++;
        }
        return order;
    }

    /** Counts the sampled pairs by the set of bounds that they pass. */
    private static int[] sample(long[][] codes, long[][] cuts, int probeRows) {
        int[] pairs = new int[1 << codes.length];
        int buildRows = codes[0].length;
        int probeStep = Math.max(1, probeRows / SAMPLED_PROBE_ROWS);
        int buildStep = Math.max(1, buildRows / SAMPLED_BUILD_ROWS) | 1;
        for (int position = 0; position < buildRows; position += buildStep) {
            for (int row = 0; row < probeRows; row += probeStep) {
                int passed = 0;
                for (int dimension = 0; dimension < codes.length; dimension++) {
                    passed |= codes[dimension][position] > cuts[dimension][row] ? 1 << dimension : 0;
                }
                pairs[passed]++;
            }
        }
        return pairs;
    }

    private static int passing(int[] pairsByOutcome, int bounds) {
        return IntStream.range(0, pairsByOutcome.length)
                .filter(passed -> (passed & bounds) == bounds)
                .map(passed -> pairsByOutcome[passed])
                .sum();
    }
}
