package dev.tenon.execute.join.range;

import dev.tenon.execute.join.hash.KeyGroups;
import dev.tenon.execute.join.match.IndexInput;
import dev.tenon.execute.join.match.JoinIndex;
import dev.tenon.execute.join.match.Pairs;
import dev.tenon.execute.join.match.RangeCursors;
import dev.tenon.plan.JoinInequality;
import dev.tenon.plan.Lists;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The index of a join on up to two inequalities within equal keys: O(log n) time for each probe row and for each pair found.
 *
 * <p>{@link SortedGroups} gives a span of positions for the bounds on one build column, which is all that a band needs. A
 * bound on a second column, as in an overlap, is met by the rows whose {@linkplain OrderCodes code} in it is above a cut. The
 * first of them is where the running maximum of the codes passes the cut, and a {@link MaxTree} skips to each next one.
 *
 * <p>A right semi or anti join needs each build row only once. It removes the matched rows from the same tree, or a wide
 * span would be walked again for every probe row.
 */
public final class RangeIndex implements JoinIndex {
    /** The groups and the order; and for each of two columns its codes by row and by position, a directory and a copy. */
    public static final int BYTES_PER_ROW = 72;

    private final SortedGroups sorted;
    private final @Nullable SecondBound second;
    private final @Nullable MaxTree candidates;
    private final @Nullable IntPredicate isFinished;

    private record SecondBound(int probePosition, boolean strict, OrderCodes order, SortedLongs runningMaxima) {}

    /** @param isFinished if given, tells the build rows that need not be found again */
    public RangeIndex(
            KeyGroups groups, List<JoinInequality> inequalities, @Nullable IntPredicate isFinished, IndexInput input) {
        List<JoinInequality> first = onSortedColumn(inequalities);
        this.sorted = new SortedGroups(groups, first, input);
        this.isFinished = isFinished;
        if (first.size() == inequalities.size()) {
            input.memory().grow(isFinished == null ? 0 : (Long.BYTES + 1L) * input.size());
            this.second = null;
            this.candidates = isFinished == null ? null : new MaxTree(new long[input.size()]);
            return;
        }
        JoinInequality other = inequalities.get(first.contains(inequalities.get(0)) ? 1 : 0);
        OrderCodes order = OrderCodes.of(other.build(), !other.wantsGreaterBuild(), input);
        long[] codes = SortedGroups.byPosition(order.codes(), sorted.rows(), input);
        input.memory().grow((Long.BYTES + 1L) * input.size());
        long[] maxima = runningMaxima(codes, sorted.starts());
        this.second = new SecondBound(
                input.probePosition(other.probe()),
                other.isStrict(),
                order,
                new SortedLongs(maxima, sorted.starts(), input));
        // Where no interval lies within another, every position from the first match on is a match.
        this.candidates = isFinished == null && Arrays.equals(codes, maxima) ? null : new MaxTree(codes);
    }

    @Override
    public boolean isUnique() {
        return false;
    }

    @Override
    public Finder newFinder() {
        return new Search();
    }

    /** Intervals are sorted by their starts, which bound a span from above, since their ends bound it from below. */
    private static List<JoinInequality> onSortedColumn(List<JoinInequality> inequalities) {
        List<JoinInequality> upperFirst =
                Lists.concat(Lists.filter(inequalities, bound -> !bound.wantsGreaterBuild()), inequalities);
        return Lists.filter(
                inequalities, bound -> bound.build().equals(upperFirst.get(0).build()));
    }

    private static long[] runningMaxima(long[] codes, int[] starts) {
        long[] maxima = codes.clone();
        for (int group = 0; group + 1 < starts.length; group++) {
            for (int position = starts[group] + 1; position < starts[group + 1]; position++) {
                maxima[position] = Math.max(maxima[position - 1], codes[position]);
            }
        }
        return maxima;
    }

    private final class Search extends RangeCursors {
        private final Scratch scratch = new Scratch();
        private long[] cuts = {};

        Search() {
            super(true);
        }

        @Override
        protected void findRanges(Batch probe) {
            scratch.reset();
            int count = probe.size();
            SortedGroups.Spans spans = sorted.find(probe, scratch);
            int[] from = spans.from();
            int[] to = spans.to();
            if (second != null) {
                Vector values = probe.column(second.probePosition());
                cuts = second.order().cuts(values, second.strict(), scratch);
                SortedGroups.raise(
                        from, second.runningMaxima().firstAbove(spans.groups(), cuts, count, scratch), count);
                SortedGroups.emptyWhereNull(values, to);
            }
            for (int row = 0; row < count; row++) {
                addRange(row, from[row], to[row]);
            }
        }

        @Override
        protected int skip(int probeRow, int from, int end) {
            if (candidates == null) {
                return from;
            }
            long cut = second == null ? OrderCodes.BEFORE_ALL : cuts[probeRow];
            int position = candidates.firstAbove(cut, from, end);
            while (isFinished != null && position < end && isFinished.test(sorted.rows()[position])) {
                candidates.remove(position);
                position = candidates.firstAbove(cut, position + 1, end);
            }
            return position;
        }

        @Override
        public boolean next(Pairs pairs, boolean @Nullable [] settled) {
            if (!super.next(pairs, settled)) {
                return false;
            }
            pairs.renumberBuildRows(sorted.rows());
            return true;
        }
    }
}
