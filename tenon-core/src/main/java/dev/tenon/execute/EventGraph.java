package dev.tenon.execute;

import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.pipeline.Pipeline;
import dev.tenon.execute.pipeline.PipelineEvent;
import dev.tenon.execute.pipeline.Source;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** All stages of one query, each with what it waits for. */
final class EventGraph {
    private final List<PipelineEvent> events = new ArrayList<>();
    private final Map<Pipeline, Double> sourceRows = new LinkedHashMap<>();

    <S extends PipelineEvent> S add(S stage, List<? extends PipelineEvent> dependencies) {
        stage.dependOn(dependencies);
        events.add(stage);
        return stage;
    }

    /** Adds a pipeline whose source has about so many rows. */
    Pipeline add(Pipeline pipeline, double rows, List<? extends PipelineEvent> dependencies) {
        sourceRows.put(pipeline, Math.max(1, rows));
        return add(pipeline, dependencies);
    }

    /** Adds a pipeline that starts at a node, as the only one that yields its rows. */
    List<Pipeline> start(
            Supplier<Source> source, double rows, OperatorContext context, List<? extends PipelineEvent> after) {
        return List.of(add(new Pipeline(source, context.profile()), rows, after));
    }

    /** Frees what a node holds as soon as the pipelines that read it are over, not when the query is. */
    List<Pipeline> releasing(List<Pipeline> readers, Runnable release) {
        add(PipelineEvent.of(release), readers);
        return readers;
    }

    List<PipelineEvent> events() {
        return events;
    }

    /** The share of all sources' rows that has been dealt with. */
    double progress() {
        double done = sourceRows.entrySet().stream()
                .mapToDouble(entry -> entry.getKey().progress() * entry.getValue())
                .sum();
        return done
                / sourceRows.values().stream().mapToDouble(Double::doubleValue).sum();
    }
}
