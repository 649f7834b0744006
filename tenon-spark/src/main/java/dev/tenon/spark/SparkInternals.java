package dev.tenon.spark;

import dev.tenon.cluster.task.ShuffleRange;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.spark.Partitioner;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.SimpleFutureAction;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkContext$;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.shuffle.ShuffleWriteProcessor;
import org.apache.spark.storage.BlockManagerId;
import org.apache.spark.util.Utils;
import scala.Option;
import scala.Product2;
import scala.Tuple2;
import scala.collection.Iterator;
import scala.jdk.javaapi.OptionConverters;
import scala.reflect.ClassTag;

/** Every use of Spark outside its public and developer APIs. Check this file when upgrading Spark. */
final class SparkInternals {
    /** With this local property, a job fetches adjacent partitions of a map task in one request. */
    static final String FETCH_IN_BATCHES = "__fetch_continuous_blocks_in_batch_enabled";

    private SparkInternals() {}

    static Optional<SparkContext> activeContext() {
        return OptionConverters.toJava(SparkContext$.MODULE$.getActive()).filter(spark -> !spark.isStopped());
    }

    static int executorCount(SparkContext spark) {
        return spark.isLocal() ? 1 : spark.getExecutorIds().size();
    }

    static int slots(SparkContext spark) {
        return spark.maxNumConcurrentTasks(spark.resourceProfileManager().defaultResourceProfile());
    }

    /** A shuffle whose record keys are partition numbers. */
    static ShuffleDependency<Integer, byte[], byte[]> shuffleOf(
            RDD<Tuple2<Integer, byte[]>> blocks, int partitionCount) {
        ClassTag<byte[]> bytes = ClassTag.apply(byte[].class);
        return new ShuffleDependency<>(
                blocks,
                new IdentityPartitioner(partitionCount),
                new BlockSerializer(),
                Option.empty(),
                Option.empty(),
                false,
                new ShuffleWriteProcessor(),
                ClassTag.apply(Integer.class),
                bytes,
                bytes);
    }

    /** Submits the map stage of a shuffle by itself, before its readers are planned. */
    static SimpleFutureAction<?> write(SparkContext spark, ShuffleDependency<Integer, byte[], byte[]> shuffle) {
        return spark.submitMapStage(shuffle);
    }

    static Iterator<Product2<Integer, byte[]>> read(
            ShuffleDependency<Integer, byte[], byte[]> shuffle, ShuffleRange range, TaskContext task) {
        return SparkEnv.get()
                .shuffleManagerFor(shuffle)
                .<Integer, byte[]>getReader(
                        shuffle.shuffleHandle(),
                        range.firstTask(),
                        range.endTask(),
                        range.firstPartition(),
                        range.endPartition(),
                        task,
                        task.taskMetrics().createTempShuffleReadMetrics())
                .read();
    }

    /** Deletes the shuffle's files now, rather than at a later garbage collection. */
    static void remove(SparkContext spark, ShuffleDependency<Integer, byte[], byte[]> shuffle) {
        OptionConverters.toJava(spark.cleaner())
                .ifPresent(cleaner -> cleaner.doCleanupShuffle(shuffle.shuffleId(), false));
    }

    /** The executor that runs this code, as a preferred location. */
    static String thisExecutor() {
        BlockManagerId self = SparkEnv.get().blockManager().blockManagerId();
        return "executor_" + self.host() + "_" + self.executorId();
    }

    static String describeThisExecutor() {
        BlockManagerId self = SparkEnv.get().blockManager().blockManagerId();
        return "executor " + self.executorId() + " at " + self.host();
    }

    static Path localFolder() {
        return Path.of(Utils.getLocalDir(SparkEnv.get().conf()));
    }

    private static final class IdentityPartitioner extends Partitioner {
        private static final long serialVersionUID = 1L;

        private final int partitionCount;

        IdentityPartitioner(int partitionCount) {
            this.partitionCount = partitionCount;
        }

        @Override
        public int numPartitions() {
            return partitionCount;
        }

        @Override
        public int getPartition(Object partition) {
            return (Integer) partition;
        }
    }
}
