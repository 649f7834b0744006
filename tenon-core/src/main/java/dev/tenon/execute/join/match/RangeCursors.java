package dev.tenon.execute.join.match;

import dev.tenon.vector.Batch;
import org.jspecify.annotations.Nullable;

/**
 * Base of the finders whose candidates for a probe row are a range of build positions. Each call divides its pairs
 * evenly among the unfinished probe rows, so a semi join can drop a row soon after its first match.
 */
abstract class RangeCursors implements JoinIndex.Finder {
    private int[] probeRows = {};
    private int[] positions = {};
    private int[] ends = {};
    private int cursors;

    /** Calls {@link #addRange} for probe rows, in their order. */
    abstract void findRanges(Batch probe);

    /** The first position from this one on that may hold a match of the row. It may be past the row's range. */
    int skip(int probeRow, int position) {
        return position;
    }

    final void addRange(int probeRow, int from, int to) {
        int first = from < to ? skip(probeRow, from) : to;
        probeRows[cursors] = probeRow;
        positions[cursors] = first;
        ends[cursors] = to;
        cursors += first < to ? 1 : 0;
    }

    @Override
    public final void start(Batch probe) {
        if (probeRows.length < probe.size()) {
            probeRows = new int[probe.size()];
            positions = new int[probe.size()];
            ends = new int[probe.size()];
        }
        cursors = 0;
        findRanges(probe);
    }

    @Override
    public boolean next(Pairs pairs, boolean @Nullable [] settled) {
        if (cursors == 0) {
            return false;
        }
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
                position = skip(row, position + 1);
            }
            probeRows[kept] = row;
            positions[kept] = position;
            ends[kept] = end;
            kept += position < end ? 1 : 0;
        }
        cursors = kept;
        pairs.count = count;
        return true;
    }
}
