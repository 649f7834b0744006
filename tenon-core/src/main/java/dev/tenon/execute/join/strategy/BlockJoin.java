package dev.tenon.execute.join.strategy;

import dev.tenon.execute.join.probe.BuildSideFactory;
import dev.tenon.execute.pipeline.Morsels;
import dev.tenon.execute.pipeline.NumberedRows;
import dev.tenon.execute.pipeline.Source;
import dev.tenon.plan.JoinAlgorithm;
import dev.tenon.profile.Counter;
import dev.tenon.spill.Chunk;
import dev.tenon.vector.Batch;
import java.util.List;

/**
 * Joins held probe rows with a build side in pieces: the loop of the block nested loop, which also serves any other
 * algorithm whose build side is too large for one index.
 *
 * <pre>
 * for each block of probe rows
 *     for each piece that the block needs, last to first
 *         for each batch of the block: probe the piece
 *     for each batch of the block: give the probe rows that the kind owes
 * </pre>
 *
 * Last to first, because the first match that an ASOF join meets must be the nearest.
 *
 * @param blockRows how many probe rows a thread holds at a time
 * @param rescans whether every block reads the whole build side, and so counts as a scan of it
 */
record BlockJoin(
        BuildSideFactory buildSideFactory,
        NumberedRows probe,
        BuildPieces pieces,
        int blockRows,
        long blockBytes,
        boolean rescans)
        implements Source {
    /** Blocks of as many rows as take {@code bytes}, and at least one. */
    static BlockJoin withBuffer(BuildSideFactory buildSideFactory, List<Chunk> probe, BuildPieces pieces, long bytes) {
        long rows = Math.max(1, Chunk.rows(probe));
        long width = Math.max(1, Chunk.bytes(probe) / rows);
        int blockRows = buildSideFactory.join().algorithm() == JoinAlgorithm.NESTED_LOOP
                ? 1
                : BuildSideFactory.rowsWithin(probe, bytes, Math.min(rows, bytes / width));
        buildSideFactory.context().profile().raise(Counter.BUFFER_ROWS, blockRows);
        return new BlockJoin(
                buildSideFactory, buildSideFactory.probeRows(probe), pieces, blockRows, blockRows * width, true);
    }

    /** Blocks of one batch, where nothing is gained by holding more. The rows came in {@code chunks}. */
    static BlockJoin byBatch(
            BuildSideFactory buildSideFactory, List<Chunk> chunks, NumberedRows probe, BuildPieces pieces) {
        int blockRows = Chunk.rowsWithin(
                chunks, Batch.USUAL_MAX_BYTES, buildSideFactory.context().batchSize());
        return new BlockJoin(buildSideFactory, probe, pieces, blockRows, 0, false);
    }

    @Override
    public int morselCount() {
        return Morsels.count(probe.size(), morselRows());
    }

    @Override
    public Reader newReader() {
        return new BlockReader(this);
    }

    /** Whole blocks. A block that scans the build side is much work however few its rows. */
    int morselRows() {
        int even = probe.size() / buildSideFactory.context().scheduler().threads();
        int wanted = rescans ? Math.min(even, buildSideFactory.context().batchSize()) : Morsels.ROWS;
        return Math.max(1, wanted / blockRows) * blockRows;
    }
}
