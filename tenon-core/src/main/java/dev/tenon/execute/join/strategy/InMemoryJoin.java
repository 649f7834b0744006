package dev.tenon.execute.join.strategy;

import dev.tenon.execute.join.probe.BuildSide;
import dev.tenon.execute.join.probe.BuildSideFactory;
import dev.tenon.execute.join.probe.DeferredBuildRows;
import dev.tenon.execute.join.probe.MatchFlags;
import dev.tenon.execute.join.probe.StreamingProbe;
import dev.tenon.execute.pipeline.Chunks;
import dev.tenon.execute.pipeline.Morsels;
import dev.tenon.execute.pipeline.Operator;
import dev.tenon.execute.pipeline.Parallel;
import dev.tenon.execute.pipeline.RandomAccessRows;
import dev.tenon.execute.pipeline.Source;
import dev.tenon.execute.pipeline.UnloadableRows;
import dev.tenon.memory.Reservation;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.spill.Chunk;
import dev.tenon.vector.Batch;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A join whose whole build side is indexed in memory, so that probe rows stream past it. When the query is suspended, the build rows
 * move to disk and the index is dropped; the next probe builds it again. Rows keep their numbers, and so their match flags.
 */
public final class InMemoryJoin implements JoinStrategy {
    private final BuildSideFactory buildSideFactory;
    private final Reservation memory;
    private final MatchFlags matched;
    private final UnloadableRows rows;

    /** Whether probes can detach. Threads would link the rows of one key in another order each time, so then one builds the index. */
    private final boolean replays;

    private @Nullable BuildSide side;

    /**
     * Takes over the chunks and the reservation.
     *
     * @param streamsToResult whether the probe pipeline ends in the query's result, and so may be parked
     */
    public InMemoryJoin(
            BuildSideFactory buildSideFactory, List<Chunk> chunks, Reservation memory, boolean streamsToResult) {
        PhysicalJoin join = buildSideFactory.join();
        this.buildSideFactory = buildSideFactory;
        this.memory = memory;
        this.matched = MatchFlags.of(join.kind(), Chunk.rows(chunks), memory);
        Batch whole = load(chunks, Chunk::take);
        this.replays = streamsToResult
                && ReplayPosition.isPossibleFor(join)
                && (whole.size() <= Morsels.ROWS || ReplayPosition.fansOut(join, whole));
        this.side = index(whole);
        this.rows = new UnloadableRows(new WholeRows(whole), buildSideFactory.types(), buildSideFactory.context());
    }

    public synchronized BuildSide side() {
        if (side == null) {
            side = index(load(rows.unload(), Chunk::read));
        }
        return side;
    }

    @Override
    public Operator newProbe() {
        Supplier<Operator> probes =
                () -> new StreamingProbe(buildSideFactory.join(), side(), buildSideFactory.context());
        return replays ? new ReplayingProbe(probes) : probes.get();
    }

    @Override
    public Source firstPostProbe() {
        return DeferredBuildRows.of(buildSideFactory.join(), rows, matched, buildSideFactory.context());
    }

    @Override
    public Source secondPostProbe() {
        return Source.NONE;
    }

    @Override
    public synchronized void unload() {
        rows.unload();
        side = null;
        memory.resize(matched.flags().length);
    }

    @Override
    public synchronized void release() {
        rows.release();
        side = null;
        memory.close();
    }

    private Batch load(List<Chunk> chunks, Function<Chunk, Batch> reader) {
        return Chunks.load(
                chunks,
                reader,
                buildSideFactory.types(),
                memory,
                buildSideFactory.context().scheduler());
    }

    private BuildSide index(Batch whole) {
        return buildSideFactory.index(
                whole,
                matched,
                memory,
                replays ? Parallel.SERIAL : buildSideFactory.context().scheduler());
    }

    private record WholeRows(Batch rows) implements RandomAccessRows {
        @Override
        public long bytes() {
            return rows.retainedBytes();
        }

        @Override
        public int size() {
            return rows.size();
        }

        @Override
        public Cursor newCursor() {
            return rows::slice;
        }

        @Override
        public void release() {
            // The join's reservation covers them.
        }
    }
}
