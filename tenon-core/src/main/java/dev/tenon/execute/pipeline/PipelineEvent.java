package dev.tenon.execute.pipeline;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** A node in a query's dependency graph: a pipeline, or a step between pipelines. It starts when all its dependencies have finished. */
public abstract class PipelineEvent {
    private final List<PipelineEvent> dependents = new ArrayList<>();
    /** Counts the unfinished dependencies, and one more until the graph is complete. */
    private final AtomicInteger pendingDependencies = new AtomicInteger(1);

    /** An event that runs the given code on one thread. */
    public static PipelineEvent of(Runnable work) {
        return new PipelineEvent() {
            @Override
            void start(Scheduler scheduler) {
                work.run();
                finish(scheduler);
            }
        };
    }

    public final void dependOn(Collection<? extends PipelineEvent> earlier) {
        for (PipelineEvent event : earlier) {
            event.dependents.add(this);
            pendingDependencies.incrementAndGet();
        }
    }

    /** The events that wait for this one. */
    public final List<PipelineEvent> dependents() {
        return Collections.unmodifiableList(dependents);
    }

    /** Begins the work, which must end in one call of {@link #finish}. */
    abstract void start(Scheduler scheduler);

    final void finish(Scheduler scheduler) {
        dependents.forEach(event -> event.dependencyFinished(scheduler));
    }

    final void dependencyFinished(Scheduler scheduler) {
        if (pendingDependencies.decrementAndGet() == 0) {
            scheduler.submit(() -> start(scheduler));
        }
    }
}
