package dev.tenon.cluster;

import static java.util.Objects.requireNonNull;

import dev.tenon.backend.QueryContext;
import dev.tenon.backend.RunningQuery;
import dev.tenon.catalog.source.DelegatingWriter;
import dev.tenon.catalog.source.TableWriter;
import dev.tenon.cluster.plan.ClusterSize;
import dev.tenon.cluster.plan.Distributor;
import dev.tenon.cluster.plan.FragmentTree;
import dev.tenon.cluster.plan.Stage;
import dev.tenon.cluster.task.OutputLostException;
import dev.tenon.cluster.task.Routing;
import dev.tenon.cluster.task.TaskReport;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.execute.LocalBackend;
import dev.tenon.execute.QueryResources;
import dev.tenon.plan.HintLog;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.profile.ProfiledPlan;
import dev.tenon.profile.QueryProfile;
import dev.tenon.setting.Setting;
import dev.tenon.vector.Batch;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.DoubleFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One query running on a cluster. Its stages are planned and run on the thread that asks for the first batch.
 *
 * <p>The cluster recomputes the shuffle output of a lost worker. If that could give different rows, as after
 * {@code random()}, the whole query restarts; such a query therefore returns no row until the driver has all of them.
 *
 * <p>A query runs on the driver instead if the tables that must be sent with its tasks are
 * {@linkplain InputTooLargeException too large}.
 */
final class ClusterQuery implements RunningQuery {
    private static final int MAX_LOSSES = 3;
    /**
     * The driver writes fewer rows than this itself, since the tasks' files would be so small that they had to be
     * merged.
     */
    private static final double MIN_PARALLEL_WRITE_ROWS = 1 << 20;

    private final PhysicalPlan plan;
    private final QueryContext context;
    private final Cluster cluster;
    private final Executor pool;
    private volatile @Nullable Attempt attempt;
    private volatile @Nullable RunningQuery onDriver;
    private @Nullable ResultFetcher fetcher;
    private boolean returnedRows;
    private int losses;

    /** One attempt to run all stages of the query. */
    private record Attempt(Coordinator coordinator, Distributor distributor, int expectedStages) {}

    ClusterQuery(PhysicalPlan plan, QueryContext context, Cluster cluster, Executor pool) {
        this.plan = plan;
        this.context = context;
        this.cluster = cluster;
        this.pool = pool;
    }

    @Override
    public @Nullable Batch next() {
        Batch batch = withRestarts(() -> {
            if (onDriver != null) {
                return onDriver.next();
            } else if (fetcher == null) {
                Stage last = startAttempt(rows -> resultPages());
                fetcher = new ResultFetcher(coordinator(), last);
            }
            return fetcher.next();
        });
        returnedRows = true;
        return batch;
    }

    @Override
    public <P> long writeTo(TableWriter<P> writer) {
        try (QueryResources resources =
                new QueryResources(context, pool, context.settings().get(Setting.THREADS))) {
            Long written = writer instanceof DelegatingWriter<P> divisible
                    ? withRestarts(() -> onDriver == null ? writeInTasks(divisible) : null)
                    : null;
            return written == null ? resources.write(writer, this::next) : written;
        } finally {
            close();
        }
    }

    @Override
    public double progress() {
        RunningQuery local = onDriver;
        if (local != null) {
            return local.progress();
        }
        Attempt current = attempt;
        return current == null
                ? 0
                : Math.min(1, (double) current.coordinator().finishedStages() / current.expectedStages());
    }

    @Override
    public ProfiledPlan profile() {
        RunningQuery local = onDriver;
        if (local != null) {
            return local.profile();
        }
        Attempt current = attempt;
        List<Stage> stages = current == null ? List.of() : current.distributor().plannedStages();
        return stages.isEmpty()
                ? new ProfiledPlan(plan, new QueryProfile())
                : FragmentTree.of(
                        stages,
                        coordinator().counters().profile(),
                        coordinator().counters()::ranOnDriver);
    }

    @Override
    public void close() {
        if (onDriver != null) {
            onDriver.close();
        }
        if (fetcher != null) {
            fetcher.close();
        }
        Attempt current = attempt;
        if (current != null) {
            current.coordinator().close();
        }
    }

    /**
     * Has the tasks of the last stage write the rows, and returns their count; or null if the driver is to write them.
     */
    private @Nullable Long writeInTasks(DelegatingWriter<?> writer) {
        boolean forced = context.settings().get(Setting.CLUSTER_TASKS) > 0;
        Stage last = startAttempt(rows -> (forced || rows >= MIN_PARALLEL_WRITE_ROWS
                        ? writer.delegates()
                        : Optional.<DelegatingWriter.DelegateFactory>empty())
                .<Routing>map(Routing.ToTable::new)
                .orElseGet(this::resultPages));
        if (last.routing() instanceof Routing.ResultPages) {
            fetcher = new ResultFetcher(coordinator(), last);
            return null;
        }
        List<TaskReport> reports = coordinator().launcherOf(last).runAll().reports();
        reports.forEach(report -> writer.adopt(requireNonNull(report.receipt())));
        return reports.stream().mapToLong(TaskReport::outputRows).sum();
    }

    private Stage startAttempt(DoubleFunction<Routing> routing) {
        ClusterSize size = cluster.size(context.cancellation());
        Distributor estimator = Distributor.estimating(plan, context, size, new HintLog());
        Coordinator coordinator = new Coordinator(plan, context, cluster, size, pool);
        Distributor distributor = estimator.running(coordinator);
        attempt =
                new Attempt(coordinator, distributor, estimator.plannedStages().size() + 1);
        return distributor.lastStage(routing);
    }

    private <T> @Nullable T withRestarts(Supplier<@Nullable T> work) {
        while (true) {
            try {
                return work.get();
            } catch (InputTooLargeException tooLarge) {
                close();
                onDriver = LocalBackend.start(plan, context, pool);
            } catch (OutputLostException lost) {
                if (++losses > MAX_LOSSES) {
                    throw new TenonException(
                            ErrorCode.CLUSTER,
                            "The statement lost executors " + losses
                                    + " times, with rows that cannot be computed again",
                            lost);
                } else if (!returnedRows) {
                    close();
                    fetcher = null;
                }
            }
        }
    }

    private Routing resultPages() {
        return DriverMemory.resultPages(context.memory().limit());
    }

    private Coordinator coordinator() {
        return requireNonNull(attempt).coordinator();
    }
}
