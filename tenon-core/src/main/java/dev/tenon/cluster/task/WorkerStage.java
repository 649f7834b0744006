package dev.tenon.cluster.task;

import dev.tenon.backend.QueryContext;
import dev.tenon.error.Cancellation;
import dev.tenon.execute.QueryResources;
import dev.tenon.execute.join.SharedBuild;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.io.TemporaryDirectory;
import dev.tenon.memory.MemoryBudget;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.plan.physical.PhysicalScan;
import dev.tenon.profile.Counter;
import dev.tenon.setting.Setting;
import dev.tenon.setting.Settings;
import dev.tenon.spill.Chunk;
import dev.tenon.spill.ChunkStore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;

/** What the tasks of one stage share on one worker: the descriptor, and one hash table per broadcast. Thread-safe. */
public final class WorkerStage implements AutoCloseable {
    private final StageDescriptor descriptor;
    private final MemoryBudget memory;
    private final Executor pool;
    private final Map<Integer, Optional<SharedBuild>> builds = new HashMap<>();
    private final List<QueryResources> buildResources = new ArrayList<>();

    public WorkerStage(StageDescriptor descriptor, MemoryBudget memory, Executor pool) {
        this.descriptor = descriptor;
        this.memory = memory;
        this.pool = pool;
    }

    StageDescriptor descriptor() {
        return descriptor;
    }

    /** The context of one task, limited to its share of the worker's memory. */
    QueryContext contextOfTask(TaskHost host, Cancellation cancellation) {
        return context(memory.part(taskLimit(host)), host, cancellation);
    }

    /**
     * The shared hash table of a broadcast join. The first task to ask builds it on all the worker's cores, while the
     * others wait. Empty if it does not fit in memory; each task then builds its own, and spills.
     */
    synchronized Optional<SharedBuild> build(int position, PhysicalJoin join, TaskHost host, OperatorContext task) {
        return builds.computeIfAbsent(position, unused -> {
            QueryResources resources = new QueryResources(
                    context(memory.part(taskLimit(host) * host.cores()), host, new Cancellation()), pool, host.cores());
            buildResources.add(resources);
            OperatorContext context = resources.contextFor(task.profile());
            ChunkStore store = context.newStore("a broadcast");
            ExchangeSource source = (ExchangeSource) ((PhysicalScan) join.build()).source();
            List<Chunk> chunks = new ArrayList<>();
            source.readAll(rows -> {
                task.scheduler().check();
                chunks.add(store.add(rows));
            });
            long rows = Chunk.rows(chunks);
            Optional<SharedBuild> built = SharedBuild.of(join, chunks, context);
            if (built.isPresent()) {
                source.profile().add(Counter.OUTPUT_ROWS, rows);
                task.profile().add(Counter.ROWS_READ, rows);
                task.profile().add(Counter.INNER_SCANS, 1);
            }
            return built;
        });
    }

    @Override
    public synchronized void close() {
        builds.clear();
        buildResources.forEach(QueryResources::close);
    }

    private long taskLimit(TaskHost host) {
        Settings settings = descriptor.settings();
        long share = memory.limit() / host.cores();
        return settings.isChanged(Setting.MEMORY_LIMIT) ? Math.min(share, settings.get(Setting.MEMORY_LIMIT)) : share;
    }

    private QueryContext context(MemoryBudget budget, TaskHost host, Cancellation cancellation) {
        return descriptor.settings().isChanged(Setting.TEMP_DIRECTORY)
                ? new QueryContext(descriptor.settings(), descriptor.environment(), budget, cancellation)
                : new QueryContext(
                        descriptor.settings(),
                        descriptor.environment(),
                        budget,
                        new TemporaryDirectory(host.spillFolder()),
                        cancellation);
    }
}
