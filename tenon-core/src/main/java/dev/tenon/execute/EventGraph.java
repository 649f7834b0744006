package dev.tenon.execute;

import dev.tenon.execute.pipeline.MaterializedInput;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.pipeline.Pipeline;
import dev.tenon.execute.pipeline.PipelineEvent;
import dev.tenon.execute.pipeline.Source;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.spill.Chunk;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The dependency graph of one query: its pipelines, and the events between them, such as building a hash table. */
final class EventGraph {
    private final List<PipelineEvent> events = new ArrayList<>();
    private final Map<Pipeline, Double> sourceRows = new LinkedHashMap<>();
    /** Null unless the query may be re-planned. */
    private final @Nullable StageScheduler stages;

    EventGraph() {
        this(null);
    }

    EventGraph(@Nullable StageScheduler stages) {
        this.stages = stages;
    }

    <S extends PipelineEvent> S add(S event, List<? extends PipelineEvent> dependencies) {
        event.dependOn(dependencies);
        events.add(event);
        if (stages != null) {
            stages.add(event);
        }
        return event;
    }

    /** Adds a pipeline. {@code rows}, the estimated size of its source, is its weight in {@link #progress}. */
    Pipeline add(Pipeline pipeline, double rows, List<? extends PipelineEvent> dependencies) {
        sourceRows.put(pipeline, Math.max(1, rows));
        return add(pipeline, dependencies);
    }

    /** Adds a pipeline whose source is a plan node, and returns it as that node's only output pipeline. */
    List<Pipeline> start(
            Supplier<Source> source, double rows, OperatorContext context, List<? extends PipelineEvent> after) {
        return List.of(add(new Pipeline(source, context.profile()), rows, after));
    }

    /**
     * Adds the pipelines of an input that is collected whole, as a {@link QueryStage}, and returns the event that collects it.
     *
     * @param pipelines compiles them, unless the input has {@linkplain #finishedRows finished} under an earlier plan
     */
    PipelineEvent materialize(
            PhysicalPlan plan, Supplier<List<Pipeline>> pipelines, MaterializedInput input, OperatorContext context) {
        if (stages == null) {
            return add(context.event(input::collect), pipelines.get());
        }
        QueryStage stage = stages.open(plan, input);
        PipelineEvent end = add(
                context.event(() -> stages.finished(stage, input.collect())),
                finishedRows(plan).isPresent() ? List.of() : pipelines.get());
        stages.close(end);
        return end;
    }

    /** The rows of the definition of a WITH item, if an earlier plan of the query has made them. */
    Optional<List<Chunk>> finishedRows(PhysicalPlan definition) {
        return stages == null ? Optional.empty() : stages.givenRows(definition);
    }

    /** Runs {@code release} as soon as these pipelines have finished, so a node's memory is freed before the query ends. */
    List<Pipeline> releasing(List<Pipeline> readers, Runnable release) {
        add(PipelineEvent.of(release), readers);
        return readers;
    }

    /** Takes the events that {@code compilation} adds out of this graph, for the caller to start later or never. */
    List<PipelineEvent> detach(Runnable compilation) {
        if (stages != null) {
            stages.startAllAtOnce();
        }
        int first = events.size();
        compilation.run();
        List<PipelineEvent> added = events.subList(first, events.size());
        List<PipelineEvent> detached = List.copyOf(added);
        added.clear();
        sourceRows.keySet().removeAll(detached);
        return detached;
    }

    List<PipelineEvent> events() {
        return events;
    }

    /** The fraction of all source rows that has been processed. */
    double progress() {
        double done = sourceRows.entrySet().stream()
                .mapToDouble(entry -> entry.getKey().progress() * entry.getValue())
                .sum();
        return done
                / sourceRows.values().stream().mapToDouble(Double::doubleValue).sum();
    }
}
