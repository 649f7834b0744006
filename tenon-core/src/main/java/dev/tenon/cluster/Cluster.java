package dev.tenon.cluster;

import dev.tenon.cluster.plan.ClusterSize;
import dev.tenon.cluster.task.SerializedStage;
import dev.tenon.cluster.task.ShuffleRange;
import dev.tenon.error.Cancellation;
import dev.tenon.io.FileStore;
import java.util.List;
import java.util.Map;

/**
 * The interface to a cluster manager such as Spark, which runs tasks on workers and stores their shuffle output for
 * later stages. Thread-safe.
 */
public interface Cluster extends AutoCloseable {
    /** The current size. Waits a short while for the first worker to register. */
    ClusterSize size(Cancellation cancellation);

    /** The file system that all workers share. Every call returns an equal store. */
    FileStore files();

    /**
     * The most bytes that one stage returns inline, in its task reports, so that a small stage needs no shuffle files.
     */
    long inlineBytes();

    /**
     * Runs each task through {@link Worker#start}, and retries the tasks of a lost worker. Blocks until all have ended.
     *
     * @throws OutputLostException if a retried task cannot reproduce its output
     */
    Shuffle run(Job job, Cancellation cancellation);

    @Override
    void close();

    /**
     * All or some of the tasks of one stage.
     *
     * @param inputs the shuffles that the tasks read, by stage number
     */
    record Job(
            String description,
            SerializedStage stage,
            List<Task> tasks,
            int partitionCount,
            Map<Integer, Shuffle> inputs) {}

    /** A serialized {@link TaskInput}, and the preferred worker; the location is empty if any worker will do. */
    record Task(byte[] input, String location) {}

    /** The output of a finished job. Closing it deletes the shuffle files. */
    interface Shuffle extends AutoCloseable {
        /** For each task, the serialized {@link TaskReport} of the attempt that wrote this output. Call it only once. */
        List<byte[]> takeReports();

        /** Sets the stage that tasks get if they are retried after this call. */
        void retryWith(SerializedStage stage);

        /** Fetches the blocks of each range to the driver. */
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
