package dev.tenon.spark;

import static java.util.Objects.requireNonNull;

import dev.tenon.cluster.Cluster;
import dev.tenon.cluster.plan.ClusterSize;
import dev.tenon.cluster.task.FragmentTask;
import dev.tenon.cluster.task.MessageCodec;
import dev.tenon.cluster.task.SerializedStage;
import dev.tenon.cluster.task.ShuffleBlock;
import dev.tenon.cluster.task.Worker;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.Dependency;
import org.apache.spark.Partition;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.rdd.RDD;
import org.apache.spark.util.CollectionAccumulator;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;
import scala.collection.AbstractIterator;
import scala.collection.Iterator;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;
import scala.reflect.ClassTag;

/**
 * The tasks of one job as an RDD, whose records are shuffle blocks keyed by partition. Task reports return through an
 * accumulator.
 */
final class TaskRdd extends RDD<Tuple2<Integer, byte[]>> {
    private static final long serialVersionUID = 1L;

    /**
     * Spark sends a task in one message, so a larger input, such as the rows of a temporary table, goes as a broadcast
     * variable.
     */
    private static final int MAX_ATTACHED_BYTES = 512 << 10;

    private static final Worker WORKER = new Worker();

    private final transient List<TaskPartition> taskPartitions = new ArrayList<>();
    private final HashMap<Integer, ShuffleDependency<Integer, byte[], byte[]>> inputs;
    private final CollectionAccumulator<Tuple2<Integer, byte[]>> reports;
    private final ClusterSize cluster;

    /** Spark serializes the RDD again when it resubmits tasks, so retries see an updated value. */
    private volatile SerializedStage stage;

    /** One task. Its input is {@code fetched}, or {@code attached} if that is null. */
    private record TaskPartition(
            @Override int index, byte[] attached, @Nullable Broadcast<byte[]> fetched, String location)
            implements Partition {
        byte[] input() {
            return fetched == null ? attached : fetched.value();
        }
    }

    TaskRdd(
            SparkContext spark,
            Cluster.Job job,
            Map<Integer, ShuffleDependency<Integer, byte[], byte[]>> inputs,
            ClusterSize cluster) {
        super(
                spark,
                CollectionConverters.asScala(List.<Dependency<?>>copyOf(inputs.values()))
                        .toSeq(),
                ClassTag.apply(Tuple2.class));
        this.inputs = new HashMap<>(inputs);
        this.reports = spark.collectionAccumulator();
        this.cluster = cluster;
        this.stage = job.stage();
        for (Cluster.Task task : job.tasks()) {
            String location = spark.isLocal() ? "" : task.location();
            taskPartitions.add(
                    task.input().length <= MAX_ATTACHED_BYTES
                            ? new TaskPartition(taskPartitions.size(), task.input(), null, location)
                            : new TaskPartition(
                                    taskPartitions.size(),
                                    new byte[0],
                                    spark.broadcast(task.input(), ClassTag.apply(byte[].class)),
                                    location));
        }
    }

    /** Checks an executor's Spark version before the fields are deserialized, as their classes might fail to link. */
    private void readObject(ObjectInputStream stream) throws IOException, ClassNotFoundException {
        SparkVersion.check(SparkContext.class.getClassLoader(), "an executor");
        stream.defaultReadObject();
    }

    /**
     * The report of each task's last attempt. Spark registers an attempt's output and accumulator update together, so
     * they match.
     */
    List<byte[]> takeReports() {
        byte[][] latest = new byte[taskPartitions.size()][];
        reports.value().forEach(report -> latest[report._1()] = report._2());
        reports.reset();
        return List.of(latest);
    }

    void retryWith(SerializedStage withRetryPolicy) {
        stage = withRetryPolicy;
    }

    void freeInputs() {
        taskPartitions.stream()
                .map(TaskPartition::fetched)
                .filter(Objects::nonNull)
                .forEach(Broadcast::destroy);
    }

    @Override
    public Partition[] getPartitions() {
        return taskPartitions.toArray(Partition[]::new);
    }

    @Override
    public Seq<String> getPreferredLocations(Partition partition) {
        String location = ((TaskPartition) partition).location();
        return CollectionConverters.asScala(location.isEmpty() ? List.<String>of() : List.of(location))
                .toSeq();
    }

    @Override
    public Iterator<Tuple2<Integer, byte[]>> compute(Partition partition, TaskContext context) {
        FragmentTask task =
                WORKER.start(stage, ((TaskPartition) partition).input(), new ExecutorHost(context, inputs, cluster));
        context.addTaskCompletionListener((TaskCompletionListener) ended -> task.close());
        return new BlockIterator(task, partition.index());
    }

    private final class BlockIterator extends AbstractIterator<Tuple2<Integer, byte[]>> {
        private final FragmentTask task;
        private final int number;
        private @Nullable ShuffleBlock ready;
        private boolean reported;

        BlockIterator(FragmentTask task, int number) {
            this.task = task;
            this.number = number;
        }

        @Override
        public boolean hasNext() {
            if (ready == null && !reported) {
                ready = SparkFailures.onExecutor(task::next);
                if (ready == null) {
                    reported = true;
                    reports.add(new Tuple2<>(number, MessageCodec.write(task.report())));
                }
            }
            return ready != null;
        }

        @Override
        public Tuple2<Integer, byte[]> next() {
            ShuffleBlock block = requireNonNull(hasNext() ? ready : null);
            ready = null;
            return new Tuple2<>(block.partition(), block.bytes());
        }
    }
}
