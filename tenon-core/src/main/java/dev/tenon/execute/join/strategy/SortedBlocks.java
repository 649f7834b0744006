package dev.tenon.execute.join.strategy;

import dev.tenon.execute.join.match.MergeIndex;
import dev.tenon.execute.join.match.MergeOrder;
import dev.tenon.execute.join.probe.BuildSide;
import dev.tenon.execute.join.probe.BuildSideFactory;
import dev.tenon.execute.join.probe.DeferredBuildRows;
import dev.tenon.execute.join.probe.MatchFlags;
import dev.tenon.execute.join.probe.ProbeRows;
import dev.tenon.execute.pipeline.Morsels;
import dev.tenon.execute.pipeline.RandomAccessRows;
import dev.tenon.execute.pipeline.Source;
import dev.tenon.execute.sort.KeyColumns;
import dev.tenon.memory.Reservation;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The sorted build side of a merge join. The first key of each block is kept, so a batch of sorted probe rows is joined only
 * with the blocks that it overlaps.
 */
final class SortedBlocks implements BuildBlocks {
    /** A few batches, so that most probe batches fall within one block. */
    private static final int BATCHES_PER_BLOCK = 4;

    private final BuildSideFactory buildSideFactory;
    private final MergeOrder order;
    private final RandomAccessRows rows;
    private final int blockRows;
    private final KeyColumns firstKeys;
    private final MatchFlags matched;

    SortedBlocks(
            BuildSideFactory buildSideFactory,
            MergeOrder order,
            RandomAccessRows rows,
            int maxBlockRows,
            Reservation memory) {
        this.buildSideFactory = buildSideFactory;
        this.order = order;
        this.rows = rows;
        this.blockRows = Math.min(
                maxBlockRows, BATCHES_PER_BLOCK * buildSideFactory.context().batchSize());
        RandomAccessRows.Cursor cursor = rows.newCursor();
        List<Batch> firstRows = IntStream.range(0, Morsels.count(rows.size(), blockRows))
                .mapToObj(block -> cursor.read(block * blockRows, 1, Scratch.HEAP)
                        .project(order.build().positions())
                        .copy())
                .toList();
        Batch keys = Batch.concatenate(order.build().types(), firstRows);
        memory.grow(keys.retainedBytes());
        this.firstKeys = order.build().alone().in(keys, Scratch.HEAP);
        this.matched = MatchFlags.of(buildSideFactory.join().kind(), rows.size(), memory);
    }

    /** The probe block is one batch. */
    @Override
    public Span spanFor(List<ProbeRows> probeBlock) {
        Batch probe = probeBlock.get(0).batch();
        boolean[] unmatchable = order.unmatchable(probe, Scratch.HEAP);
        int first = 0;
        int last = probe.size() - 1;
        while (unmatchable != null && first <= last && (unmatchable[first] || unmatchable[last])) {
            last -= unmatchable[last] ? 1 : 0;
            first += unmatchable[first] ? 1 : 0;
        }
        if (first > last) {
            return new Span(0, 0);
        }
        KeyColumns keys = order.probe().in(probe, Scratch.HEAP);
        int from = firstKeys.search(0, firstKeys.size(), keys, first, false);
        return new Span(Math.max(0, from - 1), firstKeys.search(from, firstKeys.size(), keys, last, true));
    }

    @Override
    public BuildSide load(int block, Reservation memory) {
        int first = block * blockRows;
        Batch batch = rows.newCursor()
                .read(first, Math.min(blockRows, rows.size() - first), Scratch.HEAP)
                .copy();
        memory.grow(batch.retainedBytes());
        return new BuildSide(batch, new MergeIndex(order, batch), matched.from(first), null);
    }

    @Override
    public Source deferredRows() {
        return DeferredBuildRows.of(buildSideFactory.join(), rows, matched, buildSideFactory.context());
    }
}
