package dev.tenon.execute.join.range;

import dev.tenon.execute.join.hash.KeyGroups;
import dev.tenon.execute.join.match.IndexInput;
import dev.tenon.execute.join.match.JoinIndex;
import dev.tenon.plan.AggregateCall;
import dev.tenon.plan.JoinInequality;
import dev.tenon.plan.JoinSearch;
import dev.tenon.plan.Lists;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The index of a join on inequalities whose matches are only aggregated. It replaces the build rows by nodes that each hold
 * the aggregates of many, and pairs a probe row with a few nodes that together hold its matches, each once.
 *
 * <pre>
 * bounds                  nodes                           pairs for each probe row
 * one                     running totals within each key  1
 * a band on one column    a segment tree                  O(log n)
 * on two columns          a {@link RangeTree}             O(log n), each after a binary search
 * </pre>
 *
 * Nodes are only ever added up, never subtracted. Some are matched by no row, so the aggregates must not be able to fail. Two columns that sort alike, as {@code t} and {@code t + 7} do, count as
 * one.
 */
public final class MergingIndex implements JoinIndex {
    private final Batch rows;
    private final boolean unique;
    private final Supplier<Finder> finders;

    private MergingIndex(MergedStates states, boolean unique, Supplier<Finder> finders) {
        this.rows = states.rows();
        this.unique = unique;
        this.finders = finders;
    }

    /** The most memory that a build row adds to that of a range index. */
    public static long bytesPerRow(JoinSearch search) {
        List<JoinInequality> bounds = search.inequalities();
        int nodes = onFirstColumn(bounds).size() < bounds.size() ? RangeTree.NODES_PER_ROW : Math.min(2, bounds.size());
        return nodes
                * (Integer.BYTES
                        + (long) MergedStates.BYTES_PER_STATE * search.merges().size());
    }

    /** Empty if there is nothing to merge. */
    public static Optional<MergingIndex> of(JoinSearch search, IndexInput input) {
        return search.merges().isEmpty() || input.size() == 0 ? Optional.empty() : Optional.of(build(search, input));
    }

    /** The nodes, which take the place of the build rows. */
    public Batch rows() {
        return rows;
    }

    @Override
    public boolean isUnique() {
        return unique;
    }

    @Override
    public Finder newFinder() {
        return finders.get();
    }

    private static List<JoinInequality> onFirstColumn(List<JoinInequality> bounds) {
        return Lists.filter(bounds, bound -> bound.build().equals(bounds.get(0).build()));
    }

    private static MergingIndex build(JoinSearch search, IndexInput input) {
        List<JoinInequality> bounds = search.inequalities();
        List<JoinInequality> first = onFirstColumn(bounds);
        SortedGroups sorted = new SortedGroups(KeyGroups.of(search.keys(), input), first, input);
        if (bounds.size() == 1) {
            return runningTotals(sorted, bounds.get(0).wantsGreaterBuild(), search.merges(), input);
        }
        JoinInequality last = bounds.get(bounds.size() - 1);
        AscendingColumn second = first.contains(last) ? null : AscendingColumn.of(last, sorted, input);
        if (second != null || first.contains(last)) {
            return segmentTree(sorted, second, search.merges(), input);
        }
        MergedStates states = new MergedStates(search.merges(), (long) RangeTree.NODES_PER_ROW * input.size(), input);
        RangeTree tree = new RangeTree(sorted, last, states, input);
        return new MergingIndex(states, false, tree::newFinder);
    }

    private static MergingIndex runningTotals(
            SortedGroups sorted, boolean backwards, List<AggregateCall> merges, IndexInput input) {
        MergedStates states = new MergedStates(merges, input.size(), input);
        states.place(sorted.rows(), 0);
        int[] starts = sorted.starts();
        for (int group = 0; group + 1 < starts.length; group++) {
            states.accumulate(starts[group], starts[group + 1], backwards);
        }
        return new MergingIndex(states, true, () -> new SpanEnds(sorted, backwards, null));
    }

    /** Node n has the children 2n and 2n + 1, and the positions are the last nodes. */
    private static MergingIndex segmentTree(
            SortedGroups sorted, @Nullable AscendingColumn second, List<AggregateCall> merges, IndexInput input) {
        int leaves = input.size();
        MergedStates states = new MergedStates(merges, 2L * leaves, input);
        states.place(sorted.rows(), leaves);
        for (int node = 2 * leaves - 1; node > 1; node--) {
            states.merge(node, node / 2);
        }
        return new MergingIndex(states, false, () -> new CoveringNodes(2 * Integer.SIZE) {
            private SortedGroups.Spans spans = NO_SPANS;

            @Override
            void findSpans(Batch probe, Scratch scratch) {
                spans = sorted.find(probe, scratch);
                if (second != null) {
                    second.narrow(spans, probe, scratch);
                }
            }

            @Override
            int cover(int row, int[] nodes) {
                int count = 0;
                for (int low = leaves + spans.from()[row], high = leaves + spans.to()[row]; low < high; high /= 2) {
                    nodes[count] = low;
                    count += low & 1;
                    nodes[count] = high - 1;
                    count += high & 1;
                    low = (low + 1) / 2;
                }
                return count;
            }
        });
    }
}
