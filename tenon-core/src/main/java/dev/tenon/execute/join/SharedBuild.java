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

/** A build side in memory that the probes of several queries read at once, as do the tasks on one node of a cluster. */
public final class SharedBuild {
    private final PhysicalJoin join;
    private final BuildSide side;

    private SharedBuild(PhysicalJoin join, BuildSide side) {
        this.join = join;
        this.side = side;
    }

    /** Whether the join's probes only read its build side. */
    public static boolean canServe(PhysicalJoin join) {
        return join.algorithm().streams()
                && !join.kind().owesRightRows()
                && join.runtimeFilters().isEmpty();
    }

    /** Takes over the chunks, and gives nothing if they do not fit. The memory is the context's until its account closes. */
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
