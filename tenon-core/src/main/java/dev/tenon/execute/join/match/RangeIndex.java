package dev.tenon.execute.join.match;

import dev.tenon.execute.pipeline.Parallel;
import dev.tenon.execute.pipeline.Scheduler;
import dev.tenon.execute.sort.KeyColumns;
import dev.tenon.execute.sort.SortKeys;
import dev.tenon.expression.Column;
import dev.tenon.memory.Reservation;
import dev.tenon.plan.JoinInequality;
import dev.tenon.plan.SortKey;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Nulls;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The index of a range join on one or two inequalities: O(log n) time for each probe row and for each pair found.
 *
 * <p>The build rows are sorted by the first inequality's column, so its matches are a range of positions; so are those
 * of a band, where the second bounds the same column. A second inequality on another column, as in an overlap, holds for the rows whose rank in that column reaches a threshold, and a {@link MaxTree} of the ranks skips to the next of them.
 */
public final class RangeIndex implements JoinIndex {
    /** For each column: a sort, its result, and a copy of the values; and up to four nodes of the tree. */
    public static final int BYTES_PER_ROW = 64;

    private final SortedColumn primary;
    private final List<Bound> bounds = new ArrayList<>();
    private final @Nullable SkipTree skipTree;

    /** A column's values in order, NULLs last, and the row of each. */
    private record SortedColumn(SortKey key, int[] rows, KeyColumns values, int present) {}

    /** An inequality, as a lower or upper bound on the positions of a sorted column. */
    private record Bound(SortedColumn column, SortKeys probeKey, boolean isLower, boolean strict) {
        static Bound of(JoinInequality inequality, SortedColumn column, List<Column> probeLayout) {
            SortKey key = new SortKey(inequality.probe(), column.key().descending(), false);
            boolean isLower = inequality.wantsGreaterBuild() != key.descending();
            return new Bound(column, SortKeys.of(List.of(key), probeLayout), isLower, inequality.isStrict());
        }

        /** For each probe row, the first position that satisfies a lower bound, or the first that fails an upper one. */
        int[] positions(Batch probe, Scratch scratch) {
            KeyColumns wanted = probeKey.in(probe, scratch);
            Vector values = probe.column(probeKey.positions()[0]);
            int none = isLower ? column.present() : 0;
            int[] positions = scratch.ints(probe.size());
            for (int row = 0; row < probe.size(); row++) {
                positions[row] = values.isNull(row)
                        ? none
                        : column.values().search(0, column.present(), wanted, row, isLower == strict);
            }
            return positions;
        }
    }

    private record SkipTree(Bound threshold, MaxTree ranks) {}

    public RangeIndex(PhysicalJoin join, Batch rows, Reservation memory, Scheduler scheduler, Parallel parallel) {
        List<JoinInequality> inequalities = join.search().inequalities();
        Function<SortKey, SortedColumn> sorter =
                key -> sort(key, join.build().columns(), rows, memory, scheduler, parallel);
        primary = sorter.apply(new SortKey(inequalities.get(0).build(), false, false));
        SkipTree second = null;
        for (JoinInequality inequality : inequalities) {
            if (inequality.build().equals(primary.key().column())) {
                bounds.add(Bound.of(inequality, primary, join.probe().columns()));
            } else {
                SortedColumn column =
                        sorter.apply(new SortKey(inequality.build(), !inequality.wantsGreaterBuild(), false));
                memory.grow(MaxTree.bytesFor(rows.size()));
                second = new SkipTree(
                        Bound.of(inequality, column, join.probe().columns()), new MaxTree(ranks(column, primary)));
            }
        }
        skipTree = second;
    }

    @Override
    public boolean isUnique() {
        return false;
    }

    @Override
    public Finder newFinder() {
        return new Search();
    }

    private static SortedColumn sort(
            SortKey key, List<Column> layout, Batch rows, Reservation memory, Scheduler scheduler, Parallel parallel) {
        SortKeys keys = SortKeys.of(List.of(key), layout);
        int[] order = keys.in(rows, Scratch.HEAP).order(memory, scheduler, parallel);
        Batch sorted = rows.project(keys.positions()).select(order, order.length, Scratch.HEAP);
        memory.grow((long) Long.BYTES * order.length);
        int present = order.length - Nulls.count(sorted.column(0).nulls(), order.length);
        return new SortedColumn(key, order, keys.alone().in(sorted, Scratch.HEAP), present);
    }

    /** For each position in the primary order, the row's position in the other, or -1 if it is NULL there. */
    private static int[] ranks(SortedColumn column, SortedColumn primary) {
        int[] rankOfRow = new int[column.rows().length];
        for (int rank = 0; rank < rankOfRow.length; rank++) {
            rankOfRow[column.rows()[rank]] = rank < column.present() ? rank : -1;
        }
        return Rows.gather(rankOfRow, primary.rows(), rankOfRow.length, Scratch.HEAP);
    }

    private final class Search extends RangeCursors {
        private final Scratch scratch = new Scratch();
        private int[] thresholds = {};

        @Override
        void findRanges(Batch probe) {
            scratch.reset();
            int[][] ends = bounds.stream()
                    .map(bound -> bound.positions(probe, scratch))
                    .toArray(int[][]::new);
            if (skipTree != null) {
                thresholds = skipTree.threshold().positions(probe, scratch);
            }
            for (int row = 0; row < probe.size(); row++) {
                int from = 0;
                int to = primary.present();
                for (int bound = 0; bound < ends.length; bound++) {
                    if (bounds.get(bound).isLower()) {
                        from = Math.max(from, ends[bound][row]);
                    } else {
                        to = Math.min(to, ends[bound][row]);
                    }
                }
                addRange(row, from, to);
            }
        }

        @Override
        int skip(int probeRow, int position) {
            return skipTree == null ? position : skipTree.ranks().firstAtLeast(thresholds[probeRow], position);
        }

        @Override
        public boolean next(Pairs pairs, boolean @Nullable [] settled) {
            if (!super.next(pairs, settled)) {
                return false;
            }
            for (int i = 0; i < pairs.count; i++) {
                pairs.buildRows[i] = primary.rows()[pairs.buildRows[i]];
            }
            return true;
        }
    }
}
