package dev.tenon.execute.join.strategy;

import dev.tenon.execute.join.probe.BuildSideFactory;
import dev.tenon.execute.pipeline.Morsels;
import dev.tenon.execute.pipeline.RandomAccessRows;
import dev.tenon.execute.pipeline.Source;
import dev.tenon.plan.JoinAlgorithm;
import dev.tenon.profile.Counter;
import dev.tenon.spill.Chunk;
import dev.tenon.vector.Batch;
import java.util.List;

/**
 * The block nested loop over materialized probe rows and a build side in blocks. It also serves any other algorithm whose build
 * side is too large for one index.
 *
 * <pre>
 * for each probe block
 *     for each build block that may match, last to first
 *         for each batch of the probe block: probe the build block
 *     for each batch of the probe block: emit its outer, semi, anti or mark rows
 * </pre>
 *
 * Last to first, because the first match that an ASOF join finds must be the nearest.
 *
 * @param blockRows how many probe rows a thread holds at a time
 * @param rescans whether every block reads the whole build side, and so counts as a scan of it
 */
record BlockJoin(
        BuildSideFactory buildSideFactory,
        RandomAccessRows probe,
        BuildBlocks buildBlocks,
        int blockRows,
        long blockBytes,
        boolean rescans)
        implements Source {
    /** A join whose probe blocks take {@code bytes} each, and have at least one row. */
    static BlockJoin withBuffer(
            BuildSideFactory buildSideFactory, List<Chunk> probe, BuildBlocks buildBlocks, long bytes) {
        long rows = Math.max(1, Chunk.rows(probe));
        long width = Math.max(1, Chunk.bytes(probe) / rows);
        int blockRows = buildSideFactory.join().algorithm() == JoinAlgorithm.NESTED_LOOP
                ? 1
                : BuildSideFactory.rowsWithin(probe, bytes, Math.min(rows, bytes / width));
        buildSideFactory.context().profile().raise(Counter.BUFFER_ROWS, blockRows);
        return new BlockJoin(
                buildSideFactory, buildSideFactory.probeRows(probe), buildBlocks, blockRows, blockRows * width, true);
    }

    /**
     * A join whose probe blocks are one batch each, for sorted inputs or a single build block, where larger ones gain nothing.
     */
    static BlockJoin byBatch(
            BuildSideFactory buildSideFactory, List<Chunk> chunks, RandomAccessRows probe, BuildBlocks buildBlocks) {
        int blockRows = Chunk.rowsWithin(
                chunks, Batch.TARGET_BYTES, buildSideFactory.context().batchSize());
        return new BlockJoin(buildSideFactory, probe, buildBlocks, blockRows, 0, false);
    }

    @Override
    public int morselCount() {
        return Morsels.count(probe.size(), morselRows());
    }

    @Override
    public Reader newReader() {
        return new BlockReader(this);
    }

    /** A morsel is a whole number of probe blocks. It is short if each block scans the whole build side, as that is much work. */
    int morselRows() {
        int even = probe.size() / buildSideFactory.context().scheduler().threads();
        int wanted = rescans ? Math.min(even, buildSideFactory.context().batchSize()) : Morsels.ROWS;
        return Math.max(1, wanted / blockRows) * blockRows;
    }
}
