package dev.tenon.execute.join.strategy;

import dev.tenon.execute.join.probe.BuildSide;
import dev.tenon.execute.join.probe.BuildSides;
import dev.tenon.execute.join.probe.MatchFlags;
import dev.tenon.execute.join.probe.OwedBuildRows;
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
    private final BuildSides sides;
    private final Reservation memory;
    private final BuildSide side;

    /** Takes over the chunks and the reservation. */
    public InMemoryJoin(BuildSides sides, List<Chunk> chunks, Reservation memory) {
        this.sides = sides;
        this.memory = memory;
        MatchFlags matched = MatchFlags.of(sides.join().kind(), Chunk.rows(chunks), memory);
        this.side =
                sides.load(chunks, Chunk::take, matched, memory, sides.context().scheduler());
    }

    public BuildSide side() {
        return side;
    }

    @Override
    public Operator newProbe() {
        return new StreamingProbe(sides.join(), side, sides.context());
    }

    @Override
    public Source firstTail() {
        return OwedBuildRows.of(sides.join(), new WholeRows(side.rows()), side.matched(), sides.context());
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
