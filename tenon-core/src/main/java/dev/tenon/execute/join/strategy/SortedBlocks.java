package dev.tenon.execute.join.strategy;

import dev.tenon.execute.join.match.MergeIndex;
import dev.tenon.execute.join.match.MergeOrder;
import dev.tenon.execute.join.probe.BuildSide;
import dev.tenon.execute.join.probe.BuildSideFactory;
import dev.tenon.execute.join.probe.DeferredBuildRows;
import dev.tenon.execute.join.probe.MatchFlags;
import dev.tenon.execute.join.probe.ProbeRows;
import dev.tenon.execute.pipeline.Morsels;
import dev.tenon.execute.pipeline.NumberedRows;
import dev.tenon.execute.pipeline.Source;
import dev.tenon.execute.sort.KeyColumns;
import dev.tenon.memory.Reservation;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import java.util.List;
import java.util.stream.IntStream;

/** Sorted build rows. The first key of each piece is kept, so a batch of sorted probe rows meets only the pieces that it overlaps. */
final class SortedPieces implements BuildPieces {
    /** A few batches, so that most probe batches fall within one piece. */
    private static final int BATCHES_PER_PIECE = 4;

    private final BuildSideFactory buildSideFactory;
    private final MergeOrder order;
    private final NumberedRows rows;
    private final int pieceRows;
    private final KeyColumns firstKeys;
    private final MatchFlags matched;

    SortedPieces(
            BuildSideFactory buildSideFactory,
            MergeOrder order,
            NumberedRows rows,
            int maxPieceRows,
            Reservation memory) {
        this.buildSideFactory = buildSideFactory;
        this.order = order;
        this.rows = rows;
        this.pieceRows = Math.min(
                maxPieceRows, BATCHES_PER_PIECE * buildSideFactory.context().batchSize());
        NumberedRows.Cursor cursor = rows.newCursor();
        List<Batch> firstRows = IntStream.range(0, Morsels.count(rows.size(), pieceRows))
                .mapToObj(piece -> cursor.read(piece * pieceRows, 1, Scratch.HEAP)
                        .project(order.build().positions())
                        .copy())
                .toList();
        Batch keys = Batch.concatenate(order.build().types(), firstRows);
        memory.grow(keys.retainedBytes());
        this.firstKeys = order.build().alone().in(keys, Scratch.HEAP);
        this.matched = MatchFlags.of(buildSideFactory.join().kind(), rows.size(), memory);
    }

    /** The block is one batch. */
    @Override
    public Span spanFor(List<ProbeRows> block) {
        Batch probe = block.get(0).batch();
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
    public BuildSide load(int piece, Reservation memory) {
        int first = piece * pieceRows;
        Batch batch = rows.newCursor()
                .read(first, Math.min(pieceRows, rows.size() - first), Scratch.HEAP)
                .copy();
        memory.grow(batch.retainedBytes());
        return new BuildSide(batch, new MergeIndex(order, batch), matched.from(first), null);
    }

    @Override
    public Source owedRows() {
        return DeferredBuildRows.of(buildSideFactory.join(), rows, matched, buildSideFactory.context());
    }
}
