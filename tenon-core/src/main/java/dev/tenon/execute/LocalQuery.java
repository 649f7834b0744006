package dev.tenon.execute;

import dev.tenon.backend.QueryContext;
import dev.tenon.backend.RunningQuery;
import dev.tenon.catalog.TableWriter;
import dev.tenon.error.TenonException;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.pipeline.Pipeline;
import dev.tenon.execute.pipeline.ResultQueue;
import dev.tenon.execute.pipeline.Scheduler;
import dev.tenon.execute.pipeline.Stage;
import dev.tenon.memory.MemoryAccount;
import dev.tenon.plan.PhysicalPlan;
import dev.tenon.profile.OperatorProfile;
import dev.tenon.profile.QueryProfile;
import dev.tenon.setting.Setting;
import dev.tenon.spill.SpillFile;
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
    private final Scheduler scheduler;
    private final MemoryAccount memory;
    private final SpillFile spillFile;
    private final ResultQueue results;
    private final StageGraph graph;

    LocalQuery(PhysicalPlan plan, QueryContext context, Executor pool) {
        scheduler = new Scheduler(pool, context.settings().get(Setting.THREADS), context.cancellation());
        memory = context.memory().openAccount();
        long queuedBytes = Math.min(MAX_QUEUED_BYTES, context.memory().limit() / QUEUED_SHARE_OF_BUDGET);
        results = new ResultQueue(scheduler, memory.reserve("a query's result"), queuedBytes);
        graph = new StageGraph();
        spillFile = new SpillFile(context.temporaryFiles());
        PlanCompiler compiler = new PlanCompiler(
                graph,
                node -> new OperatorContext(
                        context.settings(), context.environment(), memory, spillFile, scheduler, profile.of(node)));
        List<Pipeline> last = compiler.compile(plan);
        Pipeline.endAll(last, results, new OperatorProfile());
        graph.add(Stage.of(results::complete), last);
        scheduler.start(graph.stages());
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
        try {
            return new OrderedWrite<>(
                            writer,
                            scheduler,
                            memory.reserve("rows being written"),
                            memory.budget().limit())
                    .writeAll(results::take);
        } finally {
            close();
        }
    }

    @Override
    public double progress() {
        return graph.progress();
    }

    @Override
    public QueryProfile profile() {
        return profile;
    }

    @Override
    public void close() {
        try (spillFile;
                memory) {
            scheduler.close();
        }
    }
}
