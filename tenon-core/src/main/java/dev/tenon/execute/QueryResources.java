package dev.tenon.execute;

import dev.tenon.backend.QueryContext;
import dev.tenon.catalog.source.TableWriter;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.pipeline.Scheduler;
import dev.tenon.memory.MemoryAccount;
import dev.tenon.memory.Reservation;
import dev.tenon.profile.OperatorProfile;
import dev.tenon.spill.SpillFile;
import dev.tenon.vector.Batch;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The scheduler, memory account and spill file of one query or cluster task. Closing it stops the work and frees them all. */
public final class QueryResources implements AutoCloseable {
    /** Charged per open task for the scratch arrays of its operators and its batches in flight, which are too many to reserve one by one. */
    private static final long MAX_TASK_BYTES = 2L << 20;

    /** Under a small limit, the tasks of one pipeline are charged this fraction of it. */
    private static final int TASKS_SHARE_OF_LIMIT = 64;

    private final QueryContext context;
    private final Scheduler scheduler;
    private final MemoryAccount memory;
    private final SpillFile spillFile;

    public QueryResources(QueryContext context, Executor pool, int threads) {
        this.context = context;
        this.memory = context.memory().openAccount(this::check);
        Reservation tasks = memory.reserve("the buffers of a running query");
        long taskBytes = Math.min(MAX_TASK_BYTES, context.memory().limit() / TASKS_SHARE_OF_LIMIT / threads);
        this.scheduler = new Scheduler(pool, threads, context.cancellation(), count -> tasks.grow(count * taskBytes));
        this.spillFile = new SpillFile(context.temporaryFiles());
    }

    public Scheduler scheduler() {
        return scheduler;
    }

    public OperatorContext contextFor(OperatorProfile profile) {
        return new OperatorContext(context.settings(), context.environment(), memory, spillFile, scheduler, profile);
    }

    /** Writes all the rows, in order, and returns their number. */
    public <P> long write(TableWriter<P> writer, Supplier<@Nullable Batch> rows) {
        return new OrderedWrite<>(
                        writer,
                        scheduler,
                        memory.reserve("rows being written"),
                        memory.budget().limit())
                .writeAll(rows);
    }

    MemoryAccount memory() {
        return memory;
    }

    @Override
    public synchronized void close() {
        try (spillFile;
                memory) {
            scheduler.close();
        }
    }

    private void check() {
        scheduler.check();
    }
}
