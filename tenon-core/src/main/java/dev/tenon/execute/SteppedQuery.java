package dev.tenon.execute;

import dev.tenon.backend.QueryContext;
import dev.tenon.execute.aggregate.PartialAggregation;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.pipeline.Pipeline;
import dev.tenon.execute.pipeline.PipelineEvent;
import dev.tenon.execute.pipeline.Sink;
import dev.tenon.execute.pipeline.TaskOutput;
import dev.tenon.plan.physical.PhysicalAggregate;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.profile.OperatorProfile;
import dev.tenon.profile.QueryProfile;
import dev.tenon.vector.Batch;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A plan that runs on the caller's thread, and only during {@link #advance}. A cluster task runs this way: it has one core, and
 * its output is pulled.
 */
public final class SteppedQuery implements AutoCloseable {
    private final Deque<Runnable> work = new ArrayDeque<>();
    private final QueryResources resources;
    private @Nullable Runnable paused;
    private boolean finished;

    public SteppedQuery(QueryContext context) {
        resources = new QueryResources(context, work::add, 1);
    }

    public OperatorContext contextFor(OperatorProfile profile) {
        return resources.contextFor(profile);
    }

    public void start(PhysicalPlan plan, PrebuiltInputs prebuilt, QueryProfile profile, TaskOutput outlet) {
        EventGraph graph = new EventGraph();
        PlanCompiler compiler = new PlanCompiler(graph, node -> contextFor(profile.of(node)), prebuilt);
        if (plan instanceof PhysicalAggregate aggregate && aggregate.partial()) {
            OperatorContext context = compiler.contextOf(plan);
            end(
                    graph,
                    compiler.compile(aggregate.input()),
                    new PartialAggregation(aggregate, outlet, context),
                    context.profile());
        } else {
            end(graph, compiler.compile(plan), outlet, new OperatorProfile());
        }
        resources.scheduler().start(graph.events());
    }

    /** Runs until the outlet is full, and returns true; or until the plan has finished, and returns false. */
    public boolean advance() {
        Runnable resume = paused;
        paused = null;
        if (resume != null) {
            resume.run();
        }
        runReadyWork();
        resources.scheduler().check();
        return !finished;
    }

    @Override
    public void close() {
        resources.close();
    }

    private void runReadyWork() {
        for (Runnable next = work.poll(); next != null; next = work.poll()) {
            next.run();
        }
    }

    private void end(EventGraph graph, List<Pipeline> last, TaskOutput outlet, OperatorProfile profile) {
        Pipeline.endAll(last, new Pausing(outlet), profile);
        graph.add(
                PipelineEvent.of(() -> {
                    outlet.finish();
                    finished = true;
                }),
                last);
    }

    private final class Pausing implements Sink, Sink.Writer {
        private final TaskOutput outlet;

        Pausing(TaskOutput outlet) {
            this.outlet = outlet;
        }

        @Override
        public Writer newWriter() {
            return this;
        }

        @Override
        public boolean keepsOrder() {
            return true;
        }

        @Override
        public void accept(int morsel, Batch batch) {
            outlet.accept(batch);
        }

        @Override
        public boolean parks(int morsel, Runnable resume) {
            paused = outlet.isFull() ? resume : null;
            return paused != null;
        }
    }
}
