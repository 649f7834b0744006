package dev.tenon.execute.join.match;

import dev.tenon.execute.sort.KeyColumns;
import dev.tenon.plan.JoinAlgorithm;
import dev.tenon.plan.JoinSearch;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;

/**
 * The merge step of a sort-merge or ASOF join, over sorted probe and build rows. It uses exponential search, so most of
 * a much longer build side is skipped.
 */
public final class MergeIndex implements JoinIndex {
    private final MergeOrder order;
    private final KeyColumns build;
    private final boolean asof;

    public MergeIndex(MergeOrder order, Batch rows) {
        this.order = order;
        this.build = order.build().in(rows, Scratch.HEAP);
        this.asof = order.join().algorithm() == JoinAlgorithm.ASOF;
    }

    @Override
    public boolean isUnique() {
        return asof;
    }

    @Override
    public Finder newFinder() {
        return new Merge();
    }

    private final class Merge extends RangeCursors {
        private final Scratch scratch = new Scratch();

        Merge() {
            super(false);
        }

        @Override
        protected void findRanges(Batch rows) {
            scratch.reset();
            KeyColumns probe = order.probe().in(rows, scratch);
            boolean[] unmatchable = order.unmatchable(rows, scratch);
            int position = 0;
            for (int row = 0; row < rows.size(); row++) {
                if (unmatchable == null || !unmatchable[row]) {
                    position = asof ? findNearest(probe, row, position) : findEqual(probe, row, position);
                }
            }
        }

        /** Returns where the next row's search may start, as {@link #findNearest} does. */
        private int findEqual(KeyColumns probe, int row, int start) {
            int from = build.gallop(start, probe, row, false);
            addRange(row, from, build.gallop(from, probe, row, true));
            return from;
        }

        private int findNearest(KeyColumns probe, int row, int start) {
            JoinSearch search = order.join().search();
            int after = build.gallop(
                    start, probe, row, !search.inequalities().get(0).isStrict());
            if (after > 0 && build.compare(after - 1, probe, row, search.keys().size()) == 0) {
                addRange(row, after - 1, after);
            }
            return after;
        }
    }
}
