package dev.tenon.execute.join.strategy;

import static java.util.Objects.requireNonNull;

import dev.tenon.execute.join.probe.BuildSideFactory;
import dev.tenon.execute.join.probe.HoldingProbe;
import dev.tenon.execute.pipeline.Operator;
import dev.tenon.execute.pipeline.RowCollector;
import dev.tenon.execute.pipeline.Source;
import dev.tenon.memory.Reservation;
import dev.tenon.setting.Setting;
import dev.tenon.spill.Chunk;
import dev.tenon.spill.ChunkStore;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Materializes the probe rows, and scans the build side once for each block of them. It serves a nested loop with a {@code
 * join_buffer_size}, and any join without keys whose build side does not fit in memory. If that is a join on ORs with many blocks, it hands over to a {@link UnionJoin}.
 */
public final class BlockNestedLoopJoin implements JoinStrategy {
    /** A thread holds a probe block and a build block, and the operators after the join need room too. */
    private static final int PARTS_OF_SHARE = 3;

    private final BuildSideFactory buildSideFactory;
    private final List<Chunk> build;
    private final ChunkStore store;
    private final RowCollector collector;
    private final Reservation memory;
    private List<Chunk> probe = List.of();
    private @Nullable BuildBlocks buildBlocks;
    private @Nullable UnionJoin union;

    public BlockNestedLoopJoin(BuildSideFactory buildSideFactory, List<Chunk> build, ChunkStore store) {
        this.buildSideFactory = buildSideFactory;
        this.build = build;
        this.store = store;
        this.collector = new RowCollector(store);
        this.memory = buildSideFactory.context().reserve("the build side of a join");
    }

    /** The most memory that one probe block or build block should take at the moment. */
    public static long partBytes(BuildSideFactory buildSideFactory) {
        return Math.min(buildSideFactory.cap(), buildSideFactory.context().threadShare() / PARTS_OF_SHARE);
    }

    @Override
    public Operator newProbe() {
        return new HoldingProbe(collector);
    }

    @Override
    public Source firstPostProbe() {
        probe = collector.takeChunks();
        union = UnionJoin.ifCheaper(buildSideFactory, build, probe, store, memory)
                .orElse(null);
        if (union != null) {
            return union.pairs(buildSideFactory.context().scheduler());
        }
        buildBlocks = new UnorderedBlocks(buildSideFactory, build, partBytes(buildSideFactory), memory);
        // Unless join_buffer_size is set, every thread gets a block.
        long even = buildSideFactory.cap() == Setting.UNSET_SIZE
                ? Chunk.bytes(probe) / buildSideFactory.context().scheduler().threads() + Long.BYTES
                : buildSideFactory.cap();
        return BlockJoin.withBuffer(buildSideFactory, probe, buildBlocks, Math.min(even, partBytes(buildSideFactory)));
    }

    @Override
    public Source secondPostProbe() {
        if (union != null) {
            union.release();
            return union.remainingRows();
        }
        probe.forEach(Chunk::free);
        return requireNonNull(buildBlocks).deferredRows();
    }

    @Override
    public void release() {
        build.forEach(Chunk::free);
        probe.forEach(Chunk::free);
        memory.close();
    }
}
