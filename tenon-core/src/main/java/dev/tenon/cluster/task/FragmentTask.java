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

/** One task at work. It runs on the thread that asks for its blocks, which closes it however it ends. */
public final class FragmentTask implements AutoCloseable {
    private final long start = System.nanoTime();
    private final WorkerStage stage;
    private final TaskHost host;
    private final Runnable onClose;
    private final TaskPlan plan;
    private final QueryProfile profile = new QueryProfile();
    private final SteppedQuery query;
    private final ShuffleWriter lanes;
    private final @Nullable TableOutlet<?> table;
    private boolean started;
    private boolean working = true;

    /** @param again whether the stage has finished before */
    public FragmentTask(WorkerStage stage, TaskInput input, TaskHost host, boolean again, Runnable onClose) {
        Cancellation cancellation = new Cancellation();
        host.onKill(cancellation::cancel);
        this.stage = stage;
        this.host = host;
        this.onClose = onClose;
        this.plan = new TaskPlan(stage.code(), input, host);
        this.query = new SteppedQuery(stage.contextOfTask(host, cancellation));
        OperatorContext context = query.contextFor(new OperatorProfile());
        this.lanes = new ShuffleWriter(stage.code(), input.number(), again, context);
        this.table = stage.code().routing() instanceof Routing.ToTable target
                ? new TableOutlet<>(target.division().newWriter(context.memory()), context)
                : null;
    }

    /** The next block for the shuffle; null after the last. */
    public @Nullable ShuffleBlock next() {
        if (!started) {
            started = true;
            query.start(
                    plan.plan(),
                    new PrebuiltInputs(stage.code().filters(), this::sharedBuild, Map.of()),
                    profile,
                    table == null ? lanes : table);
        }
        ShuffleBlock block = lanes.poll();
        while (block == null && working) {
            working = query.advance();
            block = lanes.poll();
        }
        return block;
    }

    /** Complete once the last block has been taken. */
    public TaskReport report() {
        return new TaskReport(
                host.node(),
                System.nanoTime() - start,
                plan.rowsRead(profile),
                profile.of(plan.plan()).counters().getOrDefault(Counter.OUTPUT_ROWS, 0L),
                plan.counters(profile),
                lanes.report(),
                table == null ? null : table.receipt());
    }

    @Override
    public void close() {
        try (query;
                table) {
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
