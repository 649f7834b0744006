package dev.tenon.execute.join.strategy;

import dev.tenon.execute.join.probe.BuildSide;
import dev.tenon.execute.join.probe.BuildSideFactory;
import dev.tenon.execute.join.probe.DeferredBuildRows;
import dev.tenon.execute.join.probe.MatchFlags;
import dev.tenon.execute.join.probe.ProbeRows;
import dev.tenon.execute.pipeline.ChunkedRows;
import dev.tenon.execute.pipeline.Chunks;
import dev.tenon.execute.pipeline.Parallel;
import dev.tenon.execute.pipeline.Source;
import dev.tenon.memory.Reservation;
import dev.tenon.spill.Chunk;
import dev.tenon.vector.Capacity;
import java.util.List;

/** Build blocks in no particular order, so every probe block is joined with all of them. */
final class UnorderedBlocks implements BuildBlocks {
    private final BuildSideFactory buildSideFactory;
    private final List<Chunk> chunks;
    private final List<List<Chunk>> blocks;
    private final int[] firstRows;
    private final MatchFlags matched;

    /** Blocks that take at most {@code blockBytes} when loaded, or are one chunk. The caller still owns the chunks. */
    UnorderedBlocks(BuildSideFactory buildSideFactory, List<Chunk> chunks, long blockBytes, Reservation memory) {
        this.buildSideFactory = buildSideFactory;
        this.chunks = chunks;
        this.blocks = Chunks.groups(
                chunks,
                chunk -> chunk.bytes() + buildSideFactory.indexBytes(chunk.rows(), chunk.bytes()),
                Math.min(blockBytes, Capacity.MAX));
        this.firstRows = new int[blocks.size()];
        for (int block = 1; block < blocks.size(); block++) {
            firstRows[block] = Capacity.checked(firstRows[block - 1] + Chunk.rows(blocks.get(block - 1)));
        }
        this.matched = MatchFlags.of(buildSideFactory.join().kind(), Chunk.rows(chunks), memory);
    }

    int count() {
        return blocks.size();
    }

    @Override
    public Span spanFor(List<ProbeRows> probeBlock) {
        return new Span(0, blocks.size());
    }

    @Override
    public BuildSide load(int block, Reservation memory) {
        return buildSideFactory.load(
                blocks.get(block), Chunk::read, matched.from(firstRows[block]), memory, Parallel.SERIAL);
    }

    @Override
    public Source deferredRows() {
        return DeferredBuildRows.of(
                buildSideFactory.join(),
                new ChunkedRows(chunks, buildSideFactory.types()),
                matched,
                buildSideFactory.context());
    }
}
