package dev.tenon.execute;

import dev.tenon.backend.QueryContext;
import dev.tenon.backend.RunningQuery;
import dev.tenon.catalog.source.TableWriter;
import dev.tenon.error.TenonException;
import dev.tenon.execute.pipeline.Pipeline;
import dev.tenon.execute.pipeline.ResultQueue;
import dev.tenon.execute.pipeline.Stage;
import dev.tenon.plan.PhysicalPlan;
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
    private final StageGraph graph = new StageGraph();
    private final PhysicalPlan plan;
    private final Workspace workspace;
    private final ResultQueue results;

    LocalQuery(PhysicalPlan plan, QueryContext context, Executor pool) {
        this.plan = plan;
        workspace = new Workspace(context, pool, context.settings().get(Setting.THREADS));
        long queuedBytes = Math.min(MAX_QUEUED_BYTES, context.memory().limit() / QUEUED_SHARE_OF_BUDGET);
        results = new ResultQueue(workspace.scheduler(), workspace.memory().reserve("a query's result"), queuedBytes);
        List<Pipeline> last =
                new PlanCompiler(graph, node -> workspace.contextFor(profile.of(node)), Prepared.NOTHING).compile(plan);
        Pipeline.endAll(last, results, new OperatorProfile());
        graph.add(Stage.of(results::complete), last);
        workspace.scheduler().start(graph.stages());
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
        try (workspace) {
            return workspace.write(writer, results::take);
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
        workspace.close();
    }
}
