package dev.tenon.execute.join.range;

import dev.tenon.execute.join.match.IndexInput;
import dev.tenon.plan.JoinInequality;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import org.jspecify.annotations.Nullable;

/** A bound on a second build column that ascends with the positions, as {@code t + 7} does with {@code t}. */
final class AscendingColumn {
    private final JoinInequality bound;
    private final int probePosition;
    private final OrderCodes order;
    private final SortedLongs codes;

    private AscendingColumn(JoinInequality bound, OrderCodes order, SortedLongs codes, IndexInput input) {
        this.bound = bound;
        this.probePosition = input.probePosition(bound.probe());
        this.order = order;
        this.codes = codes;
    }

    /** Null if the column descends somewhere within a group, or has a NULL there. */
    static @Nullable AscendingColumn of(JoinInequality bound, SortedGroups sorted, IndexInput input) {
        long reserved = input.memory().bytes();
        OrderCodes order = OrderCodes.of(bound.build(), false, input);
        long[] codes = SortedGroups.byPosition(order.codes(), sorted.rows(), input);
        int[] starts = sorted.starts();
        for (int group = 0; group + 1 < starts.length; group++) {
            long previous = OrderCodes.BEFORE_ALL + 1;
            for (int position = starts[group]; position < starts[group + 1]; position++) {
                if (codes[position] < previous) {
                    input.memory().resize(reserved);
                    return null;
                }
                previous = codes[position];
            }
        }
        return new AscendingColumn(bound, order, new SortedLongs(codes, starts, input), input);
    }

    /** Narrows the spans to the positions that satisfy this bound too. */
    void narrow(SortedGroups.Spans spans, Batch probe, Scratch scratch) {
        Vector values = probe.column(probePosition);
        boolean isLower = bound.wantsGreaterBuild();
        long[] cuts = order.cuts(values, isLower == bound.isStrict(), scratch);
        int[] positions = codes.firstAbove(spans.groups(), cuts, probe.size(), scratch);
        int[] ends = isLower ? spans.from() : spans.to();
        for (int row = 0; row < probe.size(); row++) {
            ends[row] = isLower ? Math.max(ends[row], positions[row]) : Math.min(ends[row], positions[row]);
        }
        SortedGroups.emptyWhereNull(values, spans.to());
    }
}
