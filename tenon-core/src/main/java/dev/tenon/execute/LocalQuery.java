package dev.tenon.execute;

import dev.tenon.backend.QueryContext;
import dev.tenon.backend.RunningQuery;
import dev.tenon.catalog.source.TableWriter;
import dev.tenon.error.TenonException;
import dev.tenon.execute.pipeline.Pipeline;
import dev.tenon.execute.pipeline.PipelineEvent;
import dev.tenon.execute.pipeline.ResultQueue;
import dev.tenon.execute.pipeline.Suspension;
import dev.tenon.memory.MemoryBudget;
import dev.tenon.memory.Reservation;
import dev.tenon.memory.Suspendable;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.profile.OperatorProfile;
import dev.tenon.profile.ProfiledPlan;
import dev.tenon.profile.QueryProfile;
import dev.tenon.setting.Setting;
import dev.tenon.vector.Batch;
import java.util.List;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** One plan running in this JVM. Whichever way it ends, its threads, files and memory are freed. */
final class LocalQuery implements RunningQuery, Suspendable {
    /** Enough for each of a few threads to finish a morsel while the reader is busy with an earlier one. */
    private static final long MAX_QUEUED_BYTES = 16L << 20;

    private static final int QUEUED_SHARE_OF_BUDGET = 16;

    /** Charged for the plan, its pipelines and the batch that the reader is on, until the last row is queued. */
    private static final long MAX_PLAN_BYTES = 64 * 1024;

    private static final int PLAN_SHARE_OF_BUDGET = 2048;

    private final QueryProfile profile;
    private final EventGraph graph;
    private final @Nullable StageScheduler stages;
    private final PhysicalPlan plan;
    private final QueryResources resources;
    private final ResultQueue results;
    private final MemoryBudget budget;
    private final long capacityBytes;
    private volatile long pinnedBeforeSuspension;

    LocalQuery(PhysicalPlan plan, QueryContext context, Executor pool) {
        this(
                plan,
                new QueryResources(context, pool, context.settings().get(Setting.THREADS)),
                new QueryProfile(),
                null);
    }

    /** Takes over the resources. With {@code stages}, the plan may halt before its first row. */
    LocalQuery(PhysicalPlan plan, QueryResources resources, QueryProfile profile, @Nullable StageScheduler stages) {
        this.plan = plan;
        this.resources = resources;
        this.profile = profile;
        this.stages = stages;
        graph = new EventGraph(stages);
        budget = resources.memory().budget();
        capacityBytes = Math.min(MAX_QUEUED_BYTES, budget.limit() / QUEUED_SHARE_OF_BUDGET);
        results = new ResultQueue(
                resources.scheduler(),
                resources.contextFor(new OperatorProfile()).newStore("a query's result"),
                capacityBytes);
        try {
            start();
        } catch (RuntimeException | Error failure) {
            close();
            throw failure;
        }
    }

    private void start() {
        Reservation planMemory = resources.memory().reserve("a query's plan");
        planMemory.grow(Math.min(MAX_PLAN_BYTES, budget.limit() / PLAN_SHARE_OF_BUDGET));
        List<Pipeline> last = new PlanCompiler(
                        graph, node -> resources.contextFor(profile.of(node)), PrebuiltInputs.NOTHING)
                .compile(plan);
        Pipeline.endAll(last, results, new OperatorProfile());
        graph.add(
                PipelineEvent.of(() -> {
                    planMemory.close();
                    results.complete();
                }),
                last);
        if (stages == null) {
            resources.scheduler().start(graph.events());
        } else {
            stages.start(graph.events(), resources.scheduler(), results);
        }
        resources.memory().registerQuery(this);
    }

    /** Waits for the first row or the end. If the plan halts instead, this ends its tasks, but frees no rows, and returns true. */
    boolean awaitHalt() {
        results.await();
        if (isHalted()) {
            resources.scheduler().close();
        }
        return isHalted();
    }

    private boolean isHalted() {
        return stages != null && stages.isHalted();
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
    public long bytesToResume() {
        return results.needsResume() ? pinnedBeforeSuspension : 0;
    }

    @Override
    public boolean isRunning() {
        return resources.scheduler().isRunning();
    }

    /** Draining may queue as many bytes as it could free, and a few queues more, so most morsels and many queries just finish. */
    @Override
    public boolean suspend() {
        if (resources.scheduler().isStopped()) {
            return !isHalted() && closeIfIdle();
        }
        if (results.suspension() == Suspension.NONE) {
            pinnedBeforeSuspension = budget.pinnedBytes();
        }
        try {
            return results.suspend(pinnedBeforeSuspension + 2 * capacityBytes);
        } catch (TenonException failure) {
            // The query closing meanwhile is no error of the statement that asked.
            if (resources.scheduler().isStopped()) {
                return true;
            }
            throw failure;
        }
    }

    /** A query that has failed or timed out has only its error left to give, though its reader may not ask for a long time. */
    private boolean closeIfIdle() {
        boolean idle = !resources.scheduler().hasWorkers();
        if (idle) {
            close();
        }
        return idle;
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
