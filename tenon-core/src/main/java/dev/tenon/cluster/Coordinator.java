package dev.tenon.cluster;

import static java.util.Objects.requireNonNull;

import dev.tenon.backend.QueryContext;
import dev.tenon.catalog.layout.Tablet;
import dev.tenon.cluster.plan.ClusterSize;
import dev.tenon.cluster.plan.ShuffleStatistics;
import dev.tenon.cluster.plan.Stage;
import dev.tenon.cluster.plan.StageRunner;
import dev.tenon.cluster.task.FragmentTask;
import dev.tenon.cluster.task.Routing;
import dev.tenon.cluster.task.SortKeySampler;
import dev.tenon.cluster.task.StageDescriptor;
import dev.tenon.cluster.task.TaskInput;
import dev.tenon.cluster.task.TaskReport;
import dev.tenon.cluster.task.WorkerStage;
import dev.tenon.execute.QueryResources;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.scan.TableScan;
import dev.tenon.execute.sort.SortKeys;
import dev.tenon.execute.sort.Splitters;
import dev.tenon.plan.Lists;
import dev.tenon.plan.SortKey;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalScan;
import dev.tenon.profile.Counter;
import dev.tenon.profile.OperatorProfile;
import dev.tenon.setting.Setting;
import dev.tenon.spill.BatchCodec;
import dev.tenon.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;

/**
 * The driver's state for one attempt at a query. It runs the stages, merges their runtime filters and counters, and
 * owns their shuffles until it is closed.
 */
final class Coordinator implements StageRunner, AutoCloseable {
    private final QueryContext context;
    private final Cluster cluster;
    private final ClusterSize size;
    private final Executor pool;
    private final QueryResources resources;
    private final RuntimeFilterMerger filters;
    private final AttachedScans attachedScans;
    private final DriverMemory memory;
    private final StageCounters counters = new StageCounters();
    private final Map<Integer, CompletedTasks> completed = new ConcurrentHashMap<>();

    private final List<Cluster.Shuffle> shuffles = new ArrayList<>();

    Coordinator(PhysicalPlan plan, QueryContext context, Cluster cluster, ClusterSize size, Executor pool) {
        this.context = context;
        this.cluster = cluster;
        this.size = size;
        this.pool = pool;
        this.resources = new QueryResources(context, pool, context.settings().get(Setting.THREADS));
        this.filters = new RuntimeFilterMerger(plan, operatorContext());
        this.attachedScans = new AttachedScans(operatorContext());
        this.memory = new DriverMemory(operatorContext());
    }

    @Override
    public ShuffleStatistics run(Stage stage) {
        StageLauncher launcher = launcherOf(stage);
        CompletedTasks done =
                launcher.fitsDriver(true) ? launcher.tryOnDriver().orElseGet(launcher::runAll) : launcher.runAll();
        memory.holdInlineOutput(done.reports());
        filters.publish(stage.fragment(), done.reports());
        completed.put(stage.number(), done.withoutFilterKeys());
        ShuffleStatistics statistics = done.statistics();
        if (!statistics.saltedRows().isEmpty()) {
            counters.profile()
                    .of(stage.fragment())
                    .add(Counter.HOT_KEYS, statistics.saltedRows().size());
        }
        return statistics;
    }

    @Override
    public List<Integer> splitsToRead(PhysicalScan scan) {
        return new TableScan(
                        scan,
                        filters.usedBy(scan),
                        Tablet.ANY,
                        resources.contextFor(counters.profile().of(scan)))
                .splitNumbers();
    }

    @Override
    public Routing.ByRange chooseRanges(Stage sampled, List<SortKey> keys, int count) {
        List<TaskReport.Sample> samples = completed(sampled.number()).reports().stream()
                .map(report -> report.output().sample())
                .toList();
        long stride =
                samples.stream().mapToLong(TaskReport.Sample::stride).max().orElse(1);
        SortKeys order = SortKeys.of(keys, sampled.fragment().columns());
        List<Batch> resampled = Lists.map(
                samples,
                sample -> SortKeySampler.every(
                        stride / sample.stride(),
                        0,
                        Batch.concatenate(order.types(), Lists.map(sample.blocks(), BatchCodec::decode))));
        Batch splitters =
                Splitters.choose(Batch.concatenate(order.types(), resampled), order, count, operatorContext());
        return new Routing.ByRange(
                keys,
                new BatchCodec().encode(splitters),
                Splitters.of(order, splitters).partitionCount());
    }

    StageLauncher launcherOf(Stage stage) {
        return new StageLauncher(this, stage, new TaskInputFactory(stage, this, filters));
    }

    CompletedTasks completed(int stage) {
        return requireNonNull(completed.get(stage));
    }

    int finishedStages() {
        return completed.size();
    }

    DriverMemory memory() {
        return memory;
    }

    AttachedScans attachedScans() {
        return attachedScans;
    }

    StageCounters counters() {
        return counters;
    }

    QueryContext context() {
        return context;
    }

    ClusterSize size() {
        return size;
    }

    /** The most output that the next stage may return inline. */
    long inlineBytes() {
        return Math.min(cluster.inlineBytes(), memory.inlineAllowance());
    }

    OperatorContext operatorContext() {
        return resources.contextFor(new OperatorProfile());
    }

    Cluster.Shuffle submit(Cluster.Job job) {
        Cluster.Shuffle shuffle = cluster.run(job, context.cancellation());
        shuffles.add(shuffle);
        return shuffle;
    }

    FragmentTask startOnDriver(StageDescriptor descriptor, TaskInput input) {
        WorkerStage stage = new WorkerStage(descriptor, context.memory(), pool);
        return new FragmentTask(stage, input, new DriverHost(context), false, stage::close);
    }

    /** Deletes the shuffles and releases all messages, once the driver has the whole result. No stage can run after this. */
    void releaseStages() {
        shuffles.forEach(Cluster.Shuffle::close);
        shuffles.clear();
        completed.replaceAll((number, tasks) -> new CompletedTasks(tasks.stage(), List.of(), null, false));
        filters.release();
        attachedScans.release();
        memory.close();
    }

    @Override
    public void close() {
        try (resources) {
            releaseStages();
        }
    }
}
