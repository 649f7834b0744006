package dev.tenon.execute;

import dev.tenon.backend.QueryContext;
import dev.tenon.catalog.source.TableWriter;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.pipeline.Scheduler;
import dev.tenon.memory.MemoryAccount;
import dev.tenon.profile.OperatorProfile;
import dev.tenon.spill.SpillFile;
import dev.tenon.vector.Batch;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The threads, memory and spill file of one piece of work. Closing it stops the work and frees them all. */
public final class QueryResources implements AutoCloseable {
    private final QueryContext context;
    private final Scheduler scheduler;
    private final MemoryAccount memory;
    private final SpillFile spillFile;

    public QueryResources(QueryContext context, Executor pool, int threads) {
        this.context = context;
        this.scheduler = new Scheduler(pool, threads, context.cancellation());
        this.memory = context.memory().openAccount();
        this.spillFile = new SpillFile(context.temporaryFiles());
    }

    public Scheduler scheduler() {
        return scheduler;
    }

    public OperatorContext contextFor(OperatorProfile profile) {
        return new OperatorContext(context.settings(), context.environment(), memory, spillFile, scheduler, profile);
    }

    /** Gives the writer all the rows, in order, and counts them. */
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
    public void close() {
        try (spillFile;
                memory) {
            scheduler.close();
        }
    }
}
