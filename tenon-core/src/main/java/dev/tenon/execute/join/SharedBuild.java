package dev.tenon.execute.join;

import dev.tenon.execute.join.probe.BuildSide;
import dev.tenon.execute.join.probe.BuildSideFactory;
import dev.tenon.execute.join.probe.StreamingProbe;
import dev.tenon.execute.join.strategy.InMemoryJoin;
import dev.tenon.execute.pipeline.Operator;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.memory.Reservation;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.spill.Chunk;
import java.util.List;
import java.util.Optional;

/** An in-memory build side that several queries probe at once, as the tasks on one cluster node do in a broadcast join. */
public final class SharedBuild {
    private final PhysicalJoin join;
    private final BuildSide side;

    private SharedBuild(PhysicalJoin join, BuildSide side) {
        this.join = join;
        this.side = side;
    }

    /** Whether the join can share its build side: its probes must not modify it. */
    public static boolean canServe(PhysicalJoin join) {
        return join.algorithm().streams()
                && !join.kind().defersRightRows()
                && join.runtimeFilters().isEmpty();
    }

    /**
     * Takes over the chunks; empty if they do not fit in memory. The memory stays reserved until the context's account closes.
     */
    public static Optional<SharedBuild> of(PhysicalJoin join, List<Chunk> chunks, OperatorContext context) {
        BuildSideFactory buildSideFactory = new BuildSideFactory(join, context);
        Reservation memory = context.reserve("the build side of a join");
        if (!buildSideFactory.tryPin(chunks, buildSideFactory.bytesToHold(chunks), memory)) {
            chunks.forEach(Chunk::free);
            return Optional.empty();
        }
        return Optional.of(new SharedBuild(join, new InMemoryJoin(buildSideFactory, chunks, memory, false).side()));
    }

    public Operator newProbe(OperatorContext context) {
        return new StreamingProbe(join, side, context);
    }
}
