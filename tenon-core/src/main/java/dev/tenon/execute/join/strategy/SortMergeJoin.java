package dev.tenon.execute.join.strategy;

import dev.tenon.execute.join.match.MergeOrder;
import dev.tenon.execute.join.probe.BuildSideFactory;
import dev.tenon.execute.join.probe.HoldingProbe;
import dev.tenon.execute.pipeline.Operator;
import dev.tenon.execute.pipeline.RandomAccessRows;
import dev.tenon.execute.pipeline.RowCollector;
import dev.tenon.execute.pipeline.Source;
import dev.tenon.execute.sort.ExternalSort;
import dev.tenon.memory.Reservation;
import dev.tenon.plan.JoinAlgorithm;
import dev.tenon.spill.Chunk;
import dev.tenon.spill.ChunkStore;
import java.util.List;

/**
 * Sorts both sides, unless they are already in order, and merges key ranges in parallel. It also serves ASOF and range
 * joins that do not fit in memory.
 */
public final class SortMergeJoin implements JoinStrategy {
    private final BuildSideFactory buildSideFactory;
    private final MergeOrder order;
    private final ChunkStore store;
    private final long sortBytes;
    private final RowCollector collector;
    private final Reservation memory;
    private final RandomAccessRows build;
    private final BuildBlocks buildBlocks;
    private RandomAccessRows probe = RandomAccessRows.NONE;

    public SortMergeJoin(BuildSideFactory buildSideFactory, List<Chunk> chunks, ChunkStore store) {
        this(buildSideFactory, chunks, store, buildSideFactory.cap());
    }

    /** A join that keeps a sorted side in memory only if it takes at most {@code sortBytes}. */
    SortMergeJoin(BuildSideFactory buildSideFactory, List<Chunk> chunks, ChunkStore store, long sortBytes) {
        this.sortBytes = sortBytes;
        this.buildSideFactory = buildSideFactory;
        this.order = MergeOrder.of(buildSideFactory.join());
        this.store = store;
        this.collector = new RowCollector(store);
        this.memory = buildSideFactory.context().reserve("the build side of a join");
        long rowBytes = 1 + buildSideFactory.bytesToHold(chunks) / Math.max(1, Chunk.rows(chunks));
        this.build = new ExternalSort(
                        buildSideFactory.join().build().columns(),
                        order.build().keys(),
                        store,
                        sortBytes,
                        buildSideFactory.context())
                .sort(chunks);
        long blockBytes = BlockNestedLoopJoin.partBytes(buildSideFactory);
        this.buildBlocks = buildSideFactory.join().algorithm() == JoinAlgorithm.RANGE
                ? new RangeBlocks(
                        buildSideFactory,
                        build,
                        BuildSideFactory.rowsWithin(chunks, blockBytes, blockBytes / rowBytes),
                        memory)
                : new SortedBlocks(
                        buildSideFactory,
                        order,
                        build,
                        BuildSideFactory.rowsWithin(chunks, blockBytes / 2, Integer.MAX_VALUE),
                        memory);
    }

    @Override
    public Operator newProbe() {
        return new HoldingProbe(collector);
    }

    @Override
    public Source firstPostProbe() {
        return join(collector.takeChunks());
    }

    /** Takes over the probe rows. */
    Source join(List<Chunk> chunks) {
        probe = new ExternalSort(
                        buildSideFactory.join().probe().columns(),
                        order.probe().keys(),
                        store,
                        sortBytes,
                        buildSideFactory.context())
                .sort(chunks);
        return BlockJoin.byBatch(buildSideFactory, chunks, probe, buildBlocks);
    }

    @Override
    public Source secondPostProbe() {
        probe.release();
        probe = RandomAccessRows.NONE;
        return buildBlocks.deferredRows();
    }

    @Override
    public void release() {
        probe.release();
        build.release();
        memory.close();
    }
}
