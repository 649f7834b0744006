package dev.tenon.execute.join.strategy;

import static java.util.Objects.requireNonNull;

import dev.tenon.execute.join.probe.BuildSide;
import dev.tenon.execute.join.probe.ProbeRows;
import dev.tenon.execute.join.probe.Prober;
import dev.tenon.execute.pipeline.NumberedRows;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.pipeline.Source;
import dev.tenon.memory.Reservation;
import dev.tenon.profile.Counter;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One thread's run of the loop that {@link BlockJoin} draws. It can stop after any batch. */
final class BlockReader implements Source.Reader {
    private static final int NO_PIECE = -1;

    private final BlockJoin plan;
    private final OperatorContext context;
    private Prober prober;
    private final NumberedRows.Cursor cursor;
    private final Reservation blockMemory;
    private final Reservation pieceMemory;
    private final Replay replay = new Replay();
    private Scratch perBlock = new Scratch();
    private final List<ProbeRows> block = new ArrayList<>();
    private int nextRow;
    private int endRow;
    private BuildPieces.Span span = new BuildPieces.Span(0, 0);
    /** The piece being probed; below the span once the block has met all that it needs. */
    private int piece = NO_PIECE;

    private int nextBatch;
    private boolean probing;
    private boolean detached;
    private int loadedPiece = NO_PIECE;
    private @Nullable BuildSide loaded;

    BlockReader(BlockJoin plan) {
        this.plan = plan;
        this.context = plan.buildSideFactory().context();
        this.prober = Prober.of(plan.buildSideFactory().join(), context);
        this.cursor = plan.probe().newCursor();
        this.blockMemory = context.reserve("a block of a join");
        this.pieceMemory = context.reserve("the build side of a join");
    }

    @Override
    public void open(int morsel) {
        nextRow = morsel * plan.morselRows();
        endRow = (int) Math.min(plan.probe().size(), (long) nextRow + plan.morselRows());
    }

    @Override
    public @Nullable Batch next() {
        if (detached) {
            reload();
        }
        if (probing) {
            Batch output = prober.next();
            probing = output != null;
            return output == null ? Batch.EMPTY : replay.unseen(output);
        }
        if (nextBatch < block.size()) {
            return visit(block.get(nextBatch++));
        }
        nextBatch = 0;
        if (piece >= span.from()) {
            moveTo(piece > span.from() && block.stream().anyMatch(prober::needsMore) ? piece - 1 : NO_PIECE);
            return Batch.EMPTY;
        }
        block.clear();
        return nextRow < endRow ? startBlock() : null;
    }

    /** Only a probe that fans out can keep its morsel from ending. It drops the block, but for its match flags, and the piece. */
    @Override
    public void detach() {
        if (probing && !detached && Replay.isPossibleFor(plan.buildSideFactory().join())) {
            context.profile().add(Counter.COMPARISONS, prober.comparisons());
            prober = Prober.of(plan.buildSideFactory().join(), context);
            block.replaceAll(rows -> new ProbeRows(
                    Batch.of(rows.size(), List.of()),
                    rows.matched().clone(),
                    rows.unknown().clone()));
            perBlock = new Scratch();
            blockMemory.close();
            unload();
            detached = true;
        }
    }

    @Override
    public void close() {
        context.profile().add(Counter.COMPARISONS, prober.comparisons());
        blockMemory.close();
        pieceMemory.close();
    }

    private Batch visit(ProbeRows rows) {
        if (piece < span.from()) {
            return prober.finish(rows);
        }
        startProbing(rows);
        replay.startBlock();
        return Batch.EMPTY;
    }

    private void startProbing(ProbeRows rows) {
        prober.start(requireNonNull(loaded), rows, block.size() == 1 && span.to() - span.from() == 1);
        probing = true;
    }

    private void reload() {
        blockMemory.resize(plan.blockBytes());
        int first = nextRow - block.stream().mapToInt(ProbeRows::size).sum();
        for (int index = 0; index < block.size(); index++) {
            ProbeRows rows = block.get(index);
            block.set(index, new ProbeRows(cursor.read(first, rows.size(), perBlock), rows.matched(), rows.unknown()));
            first += rows.size();
        }
        loaded = plan.pieces().load(piece, pieceMemory);
        startProbing(block.get(nextBatch - 1));
        replay.rewind();
        detached = false;
    }

    private Batch startBlock() {
        perBlock.reset();
        blockMemory.resize(plan.blockBytes());
        int end = (int) Math.min(endRow, (long) nextRow + plan.blockRows());
        while (nextRow < end) {
            int count = Math.min(context.batchSize(), end - nextRow);
            block.add(ProbeRows.of(cursor.read(nextRow, count, perBlock), perBlock));
            nextRow += count;
        }
        if (plan.rescans()) {
            context.profile().add(Counter.INNER_SCANS, 1);
        }
        span = plan.pieces().spanFor(block);
        if (span.from() == span.to()) {
            unload();
        }
        moveTo(span.to() - 1);
        return Batch.EMPTY;
    }

    private void moveTo(int next) {
        piece = next;
        if (next < span.from()) {
            return;
        }
        if (loaded == null || next != loadedPiece) {
            unload();
            loaded = plan.pieces().load(next, pieceMemory);
            loadedPiece = next;
        }
        if (plan.rescans()) {
            context.profile().add(Counter.ROWS_READ, loaded.rows().size());
        }
    }

    private void unload() {
        prober.forget();
        loaded = null;
        pieceMemory.close();
    }
}
