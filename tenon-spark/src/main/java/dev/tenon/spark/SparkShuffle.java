package dev.tenon.spark;

import dev.tenon.cluster.Cluster;
import dev.tenon.cluster.plan.ClusterSize;
import dev.tenon.cluster.task.SerializedStage;
import dev.tenon.cluster.task.ShuffleRange;
import dev.tenon.error.Cancellation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.SimpleFutureAction;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaFutureAction;
import org.jspecify.annotations.Nullable;

/** One job of a {@link SparkCluster}, and its shuffle output. */
final class SparkShuffle implements Cluster.Shuffle {
    private final SparkContext spark;
    private final String description;
    private final TaskRdd tasks;
    private final ShuffleDependency<Integer, byte[], byte[]> shuffle;
    private final Runnable onClose;

    private boolean closed;

    SparkShuffle(SparkContext spark, Cluster.Job job, ClusterSize cluster, Runnable onClose) {
        Map<Integer, ShuffleDependency<Integer, byte[], byte[]>> inputs = new HashMap<>();
        job.inputs().forEach((stage, input) -> inputs.put(stage, ((SparkShuffle) input).shuffle));
        this.spark = spark;
        this.description = job.description();
        this.tasks = new TaskRdd(spark, job, inputs, cluster);
        this.shuffle = SparkInternals.shuffleOf(tasks, job.partitionCount());
        this.onClose = onClose;
    }

    /** Runs the tasks. */
    void write(Cancellation cancellation) {
        SimpleFutureAction<?> job = submit(() -> SparkInternals.write(spark, shuffle));
        await(job::get, job::cancel, cancellation);
    }

    @Override
    public List<byte[]> takeReports() {
        return tasks.takeReports();
    }

    @Override
    public void retryWith(SerializedStage stage) {
        tasks.retryWith(stage);
    }

    @Override
    public List<List<byte[]>> fetch(List<ShuffleRange> ranges, Cancellation cancellation) {
        JavaFutureAction<List<byte[][]>> job = submit(
                () -> new ShuffleRangeRdd(spark, shuffle, ranges).toJavaRDD().collectAsync());
        return await(job::get, () -> job.cancel(true), cancellation).stream()
                .map(List::of)
                .toList();
    }

    @Override
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        try {
            if (!spark.isStopped()) {
                SparkInternals.remove(spark, shuffle);
                tasks.freeInputs();
            }
        } finally {
            onClose.run();
        }
    }

    /**
     * Submits a job with Tenon's local properties, and then restores those of the thread, which may be the
     * application's.
     */
    private <T> T submit(Supplier<T> job) {
        Map<String, String> properties =
                Map.of("spark.job.description", description, SparkInternals.FETCH_IN_BATCHES, "true");
        Map<String, @Nullable String> before = new HashMap<>();
        properties.keySet().forEach(name -> before.put(name, spark.getLocalProperty(name)));
        properties.forEach(spark::setLocalProperty);
        try {
            return job.get();
        } catch (IllegalStateException stopped) {
            throw SparkFailures.ofJob(stopped);
        } finally {
            before.forEach(spark::setLocalProperty);
        }
    }

    private static <T> T await(Callable<T> result, Runnable cancel, Cancellation cancellation) {
        // The listener outlives the job, and must not keep its rows.
        AtomicReference<@Nullable Runnable> pending = new AtomicReference<>(cancel);
        cancellation.onCancel(reason -> Optional.ofNullable(pending.get()).ifPresent(Runnable::run));
        try {
            return result.call();
        } catch (Exception failure) {
            if (failure instanceof InterruptedException) {
                cancellation.cancel();
                Thread.currentThread().interrupt();
            }
            cancellation.check();
            throw SparkFailures.ofJob(failure);
        } finally {
            pending.set(null);
        }
    }
}
