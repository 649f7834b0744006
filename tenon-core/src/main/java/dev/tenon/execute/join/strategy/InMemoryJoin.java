package dev.tenon.execute.join.strategy;

import dev.tenon.execute.join.probe.BuildSide;
import dev.tenon.execute.join.probe.BuildSideFactory;
import dev.tenon.execute.join.probe.DeferredBuildRows;
import dev.tenon.execute.join.probe.MatchFlags;
import dev.tenon.execute.join.probe.StreamingProbe;
import dev.tenon.execute.pipeline.NumberedRows;
import dev.tenon.execute.pipeline.Operator;
import dev.tenon.execute.pipeline.Source;
import dev.tenon.memory.Reservation;
import dev.tenon.spill.Chunk;
import dev.tenon.vector.Batch;
import java.util.List;

/** The build side is in memory in one piece, and probe rows stream past it. */
public final class InMemoryJoin implements JoinStrategy {
    private final BuildSideFactory buildSideFactory;
    private final Reservation memory;
    private final BuildSide side;

    /** Takes over the chunks and the reservation. */
    public InMemoryJoin(BuildSideFactory buildSideFactory, List<Chunk> chunks, Reservation memory) {
        this.buildSideFactory = buildSideFactory;
        this.memory = memory;
        MatchFlags matched = MatchFlags.of(buildSideFactory.join().kind(), Chunk.rows(chunks), memory);
        this.side = buildSideFactory.load(
                chunks, Chunk::take, matched, memory, buildSideFactory.context().scheduler());
    }

    public BuildSide side() {
        return side;
    }

    @Override
    public Operator newProbe() {
        return new StreamingProbe(buildSideFactory.join(), side, buildSideFactory.context());
    }

    @Override
    public Source firstTail() {
        return DeferredBuildRows.of(
                buildSideFactory.join(), new WholeRows(side.rows()), side.matched(), buildSideFactory.context());
    }

    @Override
    public Source secondTail() {
        return Source.NONE;
    }

    @Override
    public void release() {
        memory.close();
    }

    private record WholeRows(Batch rows) implements NumberedRows {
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
