package dev.tenon.execute.join.range;

import dev.tenon.execute.join.match.JoinIndex;
import dev.tenon.execute.join.match.Pairs;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import org.jspecify.annotations.Nullable;

/** Pairs each probe row with the first or the last position of its span, unless that is empty. */
final class SpanEnds implements JoinIndex.Finder {
    private final SortedGroups sorted;
    private final boolean takesFirst;
    private final int @Nullable [] rowAt;
    private final Scratch scratch = new Scratch();
    private @Nullable Batch probe;

    /** Without {@code rowAt}, positions are row numbers. */
    SpanEnds(SortedGroups sorted, boolean takesFirst, int @Nullable [] rowAt) {
        this.sorted = sorted;
        this.takesFirst = takesFirst;
        this.rowAt = rowAt;
    }

    @Override
    public void start(Batch rows) {
        probe = rows;
    }

    @Override
    public boolean next(Pairs pairs, boolean @Nullable [] settled) {
        Batch rows = probe;
        if (rows == null) {
            return false;
        }
        probe = null;
        scratch.reset();
        SortedGroups.Spans spans = sorted.find(rows, scratch);
        int[] from = spans.from();
        int[] to = spans.to();
        int count = 0;
        for (int row = 0; row < rows.size(); row++) {
            pairs.probeRows[count] = row;
            pairs.buildRows[count] = takesFirst ? from[row] : to[row] - 1;
            count += (from[row] - to[row]) >>> 31;
        }
        pairs.count = count;
        if (rowAt != null) {
            pairs.renumberBuildRows(rowAt);
        }
        return true;
    }
}
