package dev.tenon.execute;

import dev.tenon.execute.pipeline.MaterializedInput;
import dev.tenon.execute.pipeline.Pipeline;
import dev.tenon.execute.pipeline.PipelineEvent;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.spill.Chunk;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The events that produce one {@link MaterializedInput}, or the query's result, without those of the stages that they read.
 * Its end is where rows can be counted, and kept for another plan. The {@link StageScheduler}'s lock guards its state.
 */
final class QueryStage {
    final PhysicalPlan plan;
    /** Null for the stage of the result, as is {@link #parent}. */
    final @Nullable MaterializedInput input;

    final @Nullable QueryStage parent;
    final List<PipelineEvent> events = new ArrayList<>();
    /** The stages whose rows or runtime filters it needs. */
    final Set<QueryStage> dependencies = new HashSet<>();

    State state = State.WAITING;
    List<Chunk> rows = List.of();

    enum State {
        WAITING,
        /** Running, with no work yet that would be worth keeping. */
        STARTED,
        /** Running to its end: a pipeline has finished, or rows may have been returned. */
        COMMITTED,
        FINISHED,
        ABANDONED
    }

    QueryStage(PhysicalPlan plan, @Nullable MaterializedInput input, @Nullable QueryStage parent) {
        this.plan = plan;
        this.input = input;
        this.parent = parent;
    }

    boolean isRunning() {
        return state == State.STARTED || state == State.COMMITTED;
    }

    boolean isReady() {
        return state == State.WAITING && dependencies.stream().allMatch(other -> other.state == State.FINISHED);
    }

    List<Pipeline> pipelines() {
        return events.stream()
                .filter(Pipeline.class::isInstance)
                .map(Pipeline.class::cast)
                .toList();
    }
}
