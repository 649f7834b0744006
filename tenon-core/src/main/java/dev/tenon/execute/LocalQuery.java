package dev.tenon.execute;

import dev.tenon.backend.QueryContext;
import dev.tenon.backend.RunningQuery;
import dev.tenon.catalog.source.TableWriter;
import dev.tenon.error.TenonException;
import dev.tenon.execute.pipeline.Pipeline;
import dev.tenon.execute.pipeline.PipelineEvent;
import dev.tenon.execute.pipeline.ResultQueue;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.profile.OperatorProfile;
import dev.tenon.profile.ProfiledPlan;
import dev.tenon.profile.QueryProfile;
import dev.tenon.setting.Setting;
import dev.tenon.vector.Batch;
import java.util.List;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** One plan at work in this JVM. Whichever way it ends, its threads, files and memory are freed. */
final class LocalQuery implements RunningQuery {
    /** Enough for each of a few threads to finish a morsel while the reader is busy with an earlier one. */
    private static final long MAX_QUEUED_BYTES = 16L << 20;

    private static final int QUEUED_SHARE_OF_BUDGET = 16;

    private final QueryProfile profile = new QueryProfile();
    private final EventGraph graph = new EventGraph();
    private final PhysicalPlan plan;
    private final QueryResources resources;
    private final ResultQueue results;

    LocalQuery(PhysicalPlan plan, QueryContext context, Executor pool) {
        this.plan = plan;
        resources = new QueryResources(context, pool, context.settings().get(Setting.THREADS));
        long queuedBytes = Math.min(MAX_QUEUED_BYTES, context.memory().limit() / QUEUED_SHARE_OF_BUDGET);
        results = new ResultQueue(resources.scheduler(), resources.memory().reserve("a query's result"), queuedBytes);
        List<Pipeline> last = new PlanCompiler(
                        graph, node -> resources.contextFor(profile.of(node)), PrebuiltInputs.NOTHING)
                .compile(plan);
        Pipeline.endAll(last, results, new OperatorProfile());
        graph.add(PipelineEvent.of(results::complete), last);
        resources.scheduler().start(graph.events());
    }

    @Override
    public @Nullable Batch next() {
        try {
            return results.take();
        } catch (TenonException failure) {
            close();
            throw failure;
        }
    }

    @Override
    public <P> long writeTo(TableWriter<P> writer) {
        try (resources) {
            return resources.write(writer, results::take);
        }
    }

    @Override
    public double progress() {
        return graph.progress();
    }

    @Override
    public ProfiledPlan profile() {
        return new ProfiledPlan(plan, profile);
    }

    @Override
    public void close() {
        resources.close();
    }
}
