package dev.tenon.execute.join.match;

import dev.tenon.vector.Batch;
import org.jspecify.annotations.Nullable;

/**
 * Base of the finders whose candidates for a probe row are a range of build positions. Each call divides its pairs
 * evenly among the unfinished probe rows, so a semi join can drop a row soon after its first match.
 */
public abstract class RangeCursors implements JoinIndex.Finder {
    private final boolean rowByRow;
    private int[] probeRows = {};
    private int[] positions = {};
    private int[] ends = {};
    private int first;
    private int cursors;

    /** With {@code rowByRow}, a probe row gets all its pairs before the next gets any, unless one match may settle it. */
    protected RangeCursors(boolean rowByRow) {
        this.rowByRow = rowByRow;
    }

    /** Calls {@link #addRange} for probe rows, in their order. */
    protected abstract void findRanges(Batch probe);

    /** The first position from this one on that may hold a match of the row. It may be the range's end. */
    protected int skip(int probeRow, int position, int end) {
        return position;
    }

    protected final void addRange(int probeRow, int from, int to) {
        int position = from < to ? skip(probeRow, from, to) : to;
        probeRows[cursors] = probeRow;
        positions[cursors] = position;
        ends[cursors] = to;
        cursors += position < to ? 1 : 0;
    }

    @Override
    public final void start(Batch probe) {
        if (probeRows.length < probe.size()) {
            probeRows = new int[probe.size()];
            positions = new int[probe.size()];
            ends = new int[probe.size()];
        }
        first = 0;
        cursors = 0;
        findRanges(probe);
    }

    @Override
    public boolean next(Pairs pairs, boolean @Nullable [] settled) {
        if (first == cursors) {
            return false;
        }
        if (rowByRow && settled == null) {
            takeInOrder(pairs);
        } else {
            takeEvenly(pairs, settled);
        }
        return true;
    }

    private void takeInOrder(Pairs pairs) {
        int count = 0;
        while (first < cursors && count < pairs.capacity()) {
            int row = probeRows[first];
            int end = ends[first];
            int position = skip(row, positions[first], end);
            for (; count < pairs.capacity() && position < end; count++) {
                pairs.probeRows[count] = row;
                pairs.buildRows[count] = position;
                position = skip(row, position + 1, end);
            }
            positions[first] = position;
            first += position < end ? 0 : 1;
        }
        pairs.count = count;
    }

    private void takeEvenly(Pairs pairs, boolean @Nullable [] settled) {
        int quota = pairs.capacity() / cursors;
        int count = 0;
        int kept = 0;
        for (int cursor = 0; cursor < cursors; cursor++) {
            int row = probeRows[cursor];
            int end = ends[cursor];
            int position = settled != null && settled[row] ? end : positions[cursor];
            for (int limit = count + quota; count < limit && position < end; count++) {
                pairs.probeRows[count] = row;
                pairs.buildRows[count] = position;
                position = skip(row, position + 1, end);
            }
            probeRows[kept] = row;
            positions[kept] = position;
            ends[kept] = end;
            kept += position < end ? 1 : 0;
        }
        cursors = kept;
        pairs.count = count;
    }
}
