package dev.tenon.cluster.task;

import dev.tenon.error.Cancellation;
import dev.tenon.execute.PrebuiltInputs;
import dev.tenon.execute.SteppedQuery;
import dev.tenon.execute.join.SharedBuild;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.profile.Counter;
import dev.tenon.profile.OperatorProfile;
import dev.tenon.profile.QueryProfile;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One running task: a plan fragment, executed by the embedded engine on the thread that pulls its blocks. That thread
 * must close it, also after a failure.
 */
public final class FragmentTask implements AutoCloseable {
    private final long start = System.nanoTime();
    private final WorkerStage stage;
    private final TaskHost host;
    private final Runnable onClose;
    private final TaskPlan plan;
    private final QueryProfile profile = new QueryProfile();
    private final SteppedQuery query;
    private final ShuffleWriter shuffleWriter;
    private final @Nullable TaskTableWriter<?> tableWriter;
    private boolean started;
    private boolean working = true;

    /** @param isRetry whether the task recomputes lost output of a stage that had finished */
    public FragmentTask(WorkerStage stage, TaskInput input, TaskHost host, boolean isRetry, Runnable onClose) {
        Cancellation cancellation = new Cancellation();
        host.onKill(cancellation::cancel);
        this.stage = stage;
        this.host = host;
        this.onClose = onClose;
        this.plan = new TaskPlan(stage.descriptor(), input, host);
        this.query = new SteppedQuery(stage.contextOfTask(host, cancellation));
        OperatorContext context = query.contextFor(new OperatorProfile());
        this.shuffleWriter = new ShuffleWriter(stage.descriptor(), input.number(), isRetry, context);
        this.tableWriter = stage.descriptor().routing() instanceof Routing.ToTable target
                ? new TaskTableWriter<>(target.division().newWriter(context.memory()), context)
                : null;
    }

    /**
     * Counts the rows and filters that came with the task, so that its operators spill sooner. They are already in
     * memory, so the task runs even if they exceed its share.
     */
    void countInput(long bytes) {
        query.contextFor(new OperatorProfile()).reserve("the input of a task").tryPin(bytes);
    }

    /** The next block for the shuffle; null after the last. */
    public @Nullable ShuffleBlock next() {
        if (!started) {
            started = true;
            query.start(
                    plan.plan(),
                    new PrebuiltInputs(stage.descriptor().filters(), this::sharedBuild, Map.of()),
                    profile,
                    tableWriter == null ? shuffleWriter : tableWriter);
        }
        ShuffleBlock block = shuffleWriter.poll();
        while (block == null && working) {
            working = query.advance();
            block = shuffleWriter.poll();
        }
        return block;
    }

    /** The task's report, which is complete once {@link #next} has returned null. */
    public TaskReport report() {
        return new TaskReport(
                host.worker(),
                System.nanoTime() - start,
                plan.rowsRead(profile),
                profile.of(plan.plan()).counters().getOrDefault(Counter.OUTPUT_ROWS, 0L),
                plan.counters(profile),
                shuffleWriter.report(),
                tableWriter == null ? null : tableWriter.receipt());
    }

    @Override
    public void close() {
        try (query;
                tableWriter) {
            working = false;
        } finally {
            onClose.run();
        }
    }

    private Optional<SharedBuild> sharedBuild(PhysicalJoin join) {
        return plan.sharedPosition(join)
                .flatMap(position -> stage.build(position, join, host, query.contextFor(profile.of(join))));
    }
}
