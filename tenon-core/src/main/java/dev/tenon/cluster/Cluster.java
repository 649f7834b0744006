package dev.tenon.cluster;

import dev.tenon.cluster.plan.ClusterSize;
import dev.tenon.cluster.task.SerializedStage;
import dev.tenon.cluster.task.ShuffleRange;
import dev.tenon.error.Cancellation;
import dev.tenon.io.FileStore;
import java.util.List;
import java.util.Map;

/** Machines that run tasks and keep their output for later ones. Thread-safe. */
public interface Cluster extends AutoCloseable {
    /** As it is at the moment. Waits a short while for a first node. */
    ClusterSize size(Cancellation cancellation);

    /** The files that all nodes see. Equal from call to call. */
    FileStore files();

    /** The most output of one stage that goes through the driver, which spares small stages the shuffle's files. */
    long inlineBytes();

    /**
     * Runs all tasks, each through a {@link Node}, and again if its node is lost.
     *
     * @throws OutputLostException if a task did
     */
    Shuffle run(Job job, Cancellation cancellation);

    @Override
    void close();

    /**
     * Some tasks of one stage.
     *
     * @param inputs the shuffles that they read, by the numbers of their stages
     */
    record Job(
            String description,
            SerializedStage stage,
            List<Task> tasks,
            int partitionCount,
            Map<Integer, Shuffle> inputs) {}

    /** A {@link TaskInput}, and the node on which it is best run, or the empty string. */
    record Task(byte[] input, String location) {}

    /** The output of a job. */
    interface Shuffle extends AutoCloseable {
        /** For each task, the {@link TaskReport} of the run whose output this is. */
        List<byte[]> reports();

        /** From now on, a task that runs again gets this order. */
        void retryWith(SerializedStage stage);

        /** Brings each slice to the driver. */
        List<List<byte[]>> fetch(List<ShuffleRange> ranges, Cancellation cancellation);

        @Override
        void close();
    }

    /** Connects to clusters of one kind. Found by {@link java.util.ServiceLoader}. */
    interface Provider {
        boolean accepts(String url);

        Cluster connect(String url, Cancellation cancellation);
    }
}
