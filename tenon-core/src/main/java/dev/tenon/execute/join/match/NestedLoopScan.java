package dev.tenon.execute.join.match;

import dev.tenon.vector.Batch;

/**
 * The nested loop: pairs every probe row with every build row. The outer block is the probe batch that it is given,
 * which is one row for a simple nested loop.
 */
public record NestedLoopScan(int buildSize) implements JoinIndex {
    @Override
    public boolean isUnique() {
        return buildSize <= 1;
    }

    @Override
    public Finder newFinder() {
        return new RangeCursors(false) {
            @Override
            protected void findRanges(Batch probe) {
                for (int row = 0; row < probe.size(); row++) {
                    addRange(row, 0, buildSize);
                }
            }
        };
    }
}
