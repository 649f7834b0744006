package dev.tenon.execute.join.strategy;

import static java.util.Objects.requireNonNull;

import dev.tenon.execute.join.probe.BuildSide;
import dev.tenon.execute.join.probe.ProbeRows;
import dev.tenon.execute.join.probe.Prober;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.pipeline.RandomAccessRows;
import dev.tenon.execute.pipeline.Source;
import dev.tenon.memory.Reservation;
import dev.tenon.profile.Counter;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One task's state in the loop that {@link BlockJoin} describes. It can stop after any batch. */
final class BlockReader implements Source.Reader {
    private static final int NO_BLOCK = -1;

    private final BlockJoin blockJoin;
    private final OperatorContext context;
    private Prober prober;
    private final RandomAccessRows.Cursor cursor;
    private final Reservation probeMemory;
    private final Reservation buildMemory;
    private final ReplayPosition replay = new ReplayPosition();
    private Scratch perBlock = new Scratch();
    private final List<ProbeRows> probeBlock = new ArrayList<>();
    private int nextRow;
    private int endRow;
    private BuildBlocks.Span span = new BuildBlocks.Span(0, 0);
    /** The build block being probed; below the span once the probe block has been joined with all that it needs. */
    private int buildBlock = NO_BLOCK;

    private int nextBatch;
    private boolean probing;
    private boolean detached;
    private int loadedBlock = NO_BLOCK;
    private @Nullable BuildSide loaded;

    BlockReader(BlockJoin blockJoin) {
        this.blockJoin = blockJoin;
        this.context = blockJoin.buildSideFactory().context();
        this.prober = Prober.of(blockJoin.buildSideFactory().join(), context);
        this.cursor = blockJoin.probe().newCursor();
        this.probeMemory = context.reserve("a block of a join");
        this.buildMemory = context.reserve("the build side of a join");
    }

    @Override
    public void open(int morsel) {
        nextRow = morsel * blockJoin.morselRows();
        endRow = (int) Math.min(blockJoin.probe().size(), (long) nextRow + blockJoin.morselRows());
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
        if (nextBatch < probeBlock.size()) {
            return visit(probeBlock.get(nextBatch++));
        }
        nextBatch = 0;
        if (buildBlock >= span.from()) {
            moveTo(nextBuildBlock());
            return Batch.EMPTY;
        }
        probeBlock.clear();
        return nextRow < endRow ? startProbeBlock() : null;
    }

    /**
     * Drops the build block, and the probe block except for its match flags. Only a join that fans out is detached in
     * mid-probe.
     */
    @Override
    public void detach() {
        if (probing
                && !detached
                && ReplayPosition.isPossibleFor(blockJoin.buildSideFactory().join())) {
            context.profile().add(Counter.COMPARISONS, prober.comparisons());
            unload();
            prober = Prober.of(blockJoin.buildSideFactory().join(), context);
            probeBlock.replaceAll(ProbeRows::flagsOnly);
            perBlock = new Scratch();
            probeMemory.close();
            detached = true;
        }
    }

    @Override
    public void close() {
        context.profile().add(Counter.COMPARISONS, prober.comparisons());
        probeMemory.close();
        unload();
    }

    private int nextBuildBlock() {
        return buildBlock > span.from() && probeBlock.stream().anyMatch(prober::needsMore)
                ? blockJoin.buildBlocks().lastCandidate(buildBlock - 1, span, probeBlock)
                : NO_BLOCK;
    }

    private Batch visit(ProbeRows rows) {
        if (buildBlock < span.from()) {
            return prober.finish(rows);
        }
        startProbing(rows);
        replay.startBlock();
        return Batch.EMPTY;
    }

    private void startProbing(ProbeRows rows) {
        prober.start(requireNonNull(loaded), rows, probeBlock.size() == 1 && span.to() - span.from() == 1);
        probing = true;
    }

    private void reload() {
        probeMemory.resize(blockJoin.blockBytes());
        int first = nextRow - probeBlock.stream().mapToInt(ProbeRows::size).sum();
        for (int index = 0; index < probeBlock.size(); index++) {
            ProbeRows rows = probeBlock.get(index);
            probeBlock.set(
                    index, new ProbeRows(cursor.read(first, rows.size(), perBlock), rows.matched(), rows.unknown()));
            first += rows.size();
        }
        loaded = blockJoin.buildBlocks().load(buildBlock, buildMemory);
        startProbing(probeBlock.get(nextBatch - 1));
        replay.rewind();
        detached = false;
    }

    private Batch startProbeBlock() {
        perBlock.reset();
        probeMemory.resize(blockJoin.blockBytes());
        int end = (int) Math.min(endRow, (long) nextRow + blockJoin.blockRows());
        while (nextRow < end) {
            int count = Math.min(context.batchSize(), end - nextRow);
            probeBlock.add(ProbeRows.of(cursor.read(nextRow, count, perBlock), perBlock));
            nextRow += count;
        }
        if (blockJoin.rescans()) {
            context.profile().add(Counter.INNER_SCANS, 1);
        }
        span = blockJoin.buildBlocks().spanFor(probeBlock);
        if (span.from() == span.to()) {
            unload();
        }
        moveTo(span.to() - 1);
        return Batch.EMPTY;
    }

    private void moveTo(int next) {
        buildBlock = next;
        if (next < span.from()) {
            return;
        }
        if (loaded == null || next != loadedBlock) {
            unload();
            loaded = blockJoin.buildBlocks().load(next, buildMemory);
            loadedBlock = next;
        }
        if (blockJoin.rescans()) {
            context.profile().add(Counter.ROWS_READ, loaded.rows().size());
        }
    }

    private void unload() {
        prober.releaseBuildBlock();
        loaded = null;
        buildMemory.close();
    }
}
