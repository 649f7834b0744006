package dev.tenon.execute.join.range;

import dev.tenon.execute.join.hash.KeyGroups;
import dev.tenon.execute.join.match.IndexInput;
import dev.tenon.plan.JoinInequality;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import java.util.Arrays;
import java.util.List;

/** A bound on another build column than the one that the positions are sorted by. It holds for a span of that column's ranks. */
final class SecondColumn {
    private final SortedGroups byValue;
    private final int[] starts;
    private final int[] ranks;
    private final boolean holdsForHighRanks;

    SecondColumn(JoinInequality bound, SortedGroups sorted, IndexInput input) {
        this.byValue = new SortedGroups(KeyGroups.of(List.of(), input), List.of(bound), input);
        this.starts = sorted.starts();
        this.holdsForHighRanks = bound.wantsGreaterBuild();
        input.memory().grow((long) Integer.BYTES * input.size());
        int[] rankOfRow = new int[input.size()];
        for (int rank = 0; rank < rankOfRow.length; rank++) {
            rankOfRow[byValue.rows()[rank]] = rank;
        }
        this.ranks = Rows.gather(rankOfRow, sorted.rows(), rankOfRow.length, Scratch.HEAP);
    }

    /** The rank at each position. No two are equal, and NULLs have the last. */
    int[] ranks() {
        return ranks;
    }

    /** The number of values that are not NULL. */
    int present() {
        return byValue.starts()[1];
    }

    /** Whether every span of ranks ends at {@link #present}. Otherwise it starts at 0. */
    boolean holdsForHighRanks() {
        return holdsForHighRanks;
    }

    SortedGroups.Spans findRanks(Batch probe, Scratch scratch) {
        return byValue.find(probe, scratch);
    }

    /** Whether the ranks ascend within each group of positions. */
    boolean ascends() {
        for (int group = 0; group + 1 < starts.length; group++) {
            for (int position = starts[group] + 1; position < starts[group + 1]; position++) {
                if (ranks[position - 1] > ranks[position]) {
                    return false;
                }
            }
        }
        return true;
    }

    /** Narrows spans of positions to those that satisfy this bound too. The ranks must {@linkplain #ascends ascend}. */
    void narrow(SortedGroups.Spans spans, Batch probe, Scratch scratch) {
        SortedGroups.Spans wanted = findRanks(probe, scratch);
        int[] from = spans.from();
        int[] to = spans.to();
        for (int row = 0; row < probe.size(); row++) {
            if (from[row] < to[row]) {
                from[row] = firstAtLeast(ranks, from[row], to[row], wanted.from()[row]);
                to[row] = firstAtLeast(ranks, from[row], to[row], wanted.to()[row]);
            }
        }
    }

    /** The first position in an ascending range whose rank is at least this one, or {@code to}. */
    static int firstAtLeast(int[] ranks, int from, int to, int rank) {
        if (from == to || ranks[from] >= rank) {
            return from;
        }
        int found = ranks[to - 1] < rank ? to : Arrays.binarySearch(ranks, from, to, rank);
        return found < 0 ? -found - 1 : found;
    }
}
