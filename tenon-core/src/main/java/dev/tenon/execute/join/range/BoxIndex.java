package dev.tenon.execute.join.range;

import dev.tenon.error.Cancellation;
import dev.tenon.execute.join.hash.KeyGroups;
import dev.tenon.execute.join.match.IndexInput;
import dev.tenon.execute.join.match.JoinIndex;
import dev.tenon.execute.join.match.Pairs;
import dev.tenon.execute.join.match.RangeCursors;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.plan.JoinInequality;
import dev.tenon.plan.Lists;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The index of a join on several bands or overlaps within equal keys, as for points within a distance or rectangles that
 * intersect. Each inequality is a dimension of a {@link KdTree}. The first probe batch builds the tree, because its
 * {@link SplitOrder} depends on how wide the bands are.
 */
public final class BoxIndex implements JoinIndex {
    /** Matches tend to be neighbors, so this many positions are tested before the tree is searched for the next. */
    private static final int NEIGHBORS = 4;

    private final SortedGroups grouped;
    private final List<Bound> bounds;
    private final long[][] codes;
    private final KdTree tree;
    private boolean isBuilt;

    private record Bound(int probePosition, boolean strict, OrderCodes order) {}

    /** @param isFinished if given, tells the build rows that need not be found again */
    public BoxIndex(
            KeyGroups groups, List<JoinInequality> inequalities, @Nullable IntPredicate isFinished, IndexInput input) {
        grouped = new SortedGroups(groups, List.of(), input);
        bounds = Lists.map(
                inequalities,
                bound -> new Bound(
                        input.probePosition(bound.probe()),
                        bound.isStrict(),
                        OrderCodes.of(bound.build(), !bound.wantsGreaterBuild(), input)));
        codes = bounds.stream()
                .map(bound -> SortedGroups.byPosition(bound.order().codes(), grouped.rows(), input))
                .toArray(long[][]::new);
        input.memory().grow(KdTree.bytesFor(input.size(), codes.length));
        tree = new KdTree(codes, grouped.rows(), isFinished);
    }

    /** What a {@link RangeIndex} takes for two inequalities covers any two here. */
    public static int bytesPerRow(int inequalities) {
        return RangeIndex.BYTES_PER_ROW * ((inequalities + 1) / 2);
    }

    @Override
    public boolean isUnique() {
        return false;
    }

    @Override
    public Finder newFinder() {
        return new Search(new Cancellation());
    }

    @Override
    public Finder newFinder(OperatorContext context) {
        return new Search(context.environment().cancellation());
    }

    private synchronized void buildOnce(long[][] cuts, int probeRows, Cancellation cancellation) {
        if (!isBuilt) {
            int[] order = SplitOrder.of(codes, cuts, probeRows);
            int[] starts = grouped.starts();
            for (int group = 0; group + 1 < starts.length; group++) {
                tree.split(starts[group], starts[group + 1], order, 0, cancellation);
            }
            isBuilt = true;
        }
    }

    private final class Search extends RangeCursors {
        private final Scratch scratch = new Scratch();
        private final Cancellation cancellation;
        private final long[][] cuts = new long[codes.length][];
        private final long[] cutsOfRow = new long[codes.length];
        private int[] nodeStarts = {};

        Search(Cancellation cancellation) {
            super(true);
            this.cancellation = cancellation;
        }

        @Override
        protected void findRanges(Batch probe) {
            scratch.reset();
            SortedGroups.Spans spans = grouped.find(probe, scratch);
            nodeStarts = spans.from();
            for (int dimension = 0; dimension < cuts.length; dimension++) {
                Bound bound = bounds.get(dimension);
                Vector values = probe.column(bound.probePosition());
                cuts[dimension] = bound.order().cuts(values, bound.strict(), scratch);
                SortedGroups.emptyWhereNull(values, spans.to());
            }
            buildOnce(cuts, probe.size(), cancellation);
            for (int row = 0; row < probe.size(); row++) {
                tree.narrow(cutsOf(row), nodeStarts, spans.to(), row);
                addRange(row, nodeStarts[row], spans.to()[row]);
            }
        }

        @Override
        protected int skip(int probeRow, int from, int end) {
            int near = from + Math.min(NEIGHBORS, end - from);
            int position = tree.scan(cutsOf(probeRow), from, near);
            return position < near ? position : tree.firstAbove(cutsOfRow, near, nodeStarts[probeRow], end);
        }

        private long[] cutsOf(int probeRow) {
            for (int dimension = 0; dimension < cuts.length; dimension++) {
                cutsOfRow[dimension] = cuts[dimension][probeRow];
            }
            return cutsOfRow;
        }

        @Override
        public boolean next(Pairs pairs, boolean @Nullable [] settled) {
            if (!super.next(pairs, settled)) {
                return false;
            }
            pairs.renumberBuildRows(grouped.rows());
            return true;
        }
    }
}
