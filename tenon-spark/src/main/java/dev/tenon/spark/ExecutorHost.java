package dev.tenon.spark;

import static java.util.Objects.requireNonNull;

import dev.tenon.cluster.plan.ClusterSize;
import dev.tenon.cluster.task.ShuffleRange;
import dev.tenon.cluster.task.TaskHost;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.TaskContext;
import org.apache.spark.util.TaskInterruptListener;
import scala.Product2;

/** Hosts one task on a Spark executor. */
record ExecutorHost(
        TaskContext task, Map<Integer, ShuffleDependency<Integer, byte[], byte[]>> inputs, ClusterSize cluster)
        implements TaskHost {
    @Override
    public String worker() {
        return SparkInternals.thisExecutor();
    }

    @Override
    public int cores() {
        return Math.max(1, cluster.slots() / cluster.workers());
    }

    @Override
    public long memoryBytes() {
        return cluster.workerMemory();
    }

    @Override
    public Path spillFolder() {
        return SparkInternals.localFolder();
    }

    @Override
    public Iterator<byte[]> read(ShuffleRange range) {
        scala.collection.Iterator<Product2<Integer, byte[]>> blocks =
                fetching(() -> SparkInternals.read(requireNonNull(inputs.get(range.stage())), range, task));
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                return fetching(blocks::hasNext);
            }

            @Override
            public byte[] next() {
                return fetching(blocks::next)._2();
            }
        };
    }

    @Override
    public void onKill(Runnable action) {
        task.addTaskInterruptListener((TaskInterruptListener) (context, reason) -> action.run());
    }

    /**
     * Wraps a fetch failure, which Scala throws as an undeclared checked exception. Spark has recorded it by then, and
     * retries the lost stage whatever the wrapper.
     */
    private static <T> T fetching(Callable<T> step) {
        try {
            return step.call();
        } catch (Exception failure) {
            throw new TenonException(
                    ErrorCode.CLUSTER,
                    "Cannot fetch rows from another executor: " + SparkFailures.firstLine(failure),
                    failure);
        }
    }
}
