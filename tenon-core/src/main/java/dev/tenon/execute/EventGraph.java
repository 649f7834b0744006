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

/** The dependency graph of one query: its pipelines, and the events between them, such as building a hash table. */
final class EventGraph {
    private final List<PipelineEvent> events = new ArrayList<>();
    private final Map<Pipeline, Double> sourceRows = new LinkedHashMap<>();

    <S extends PipelineEvent> S add(S event, List<? extends PipelineEvent> dependencies) {
        event.dependOn(dependencies);
        events.add(event);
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

    /** Runs {@code release} as soon as these pipelines have finished, so a node's memory is freed before the query ends. */
    List<Pipeline> releasing(List<Pipeline> readers, Runnable release) {
        add(PipelineEvent.of(release), readers);
        return readers;
    }

    /** Takes the events that {@code compilation} adds out of this graph, for the caller to start later or never. */
    List<PipelineEvent> detach(Runnable compilation) {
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
