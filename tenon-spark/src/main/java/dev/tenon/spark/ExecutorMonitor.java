package dev.tenon.spark;

import dev.tenon.cluster.plan.ClusterSize;
import dev.tenon.error.Cancellation;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import java.util.concurrent.TimeUnit;
import org.apache.spark.SparkContext;

/** Waits for a context's executors to register, and reports their cores and memory. */
final class ExecutorMonitor {
    private static final String WAIT_SETTING = "spark.tenon.executorWait";
    private static final long POLL_MILLIS = 50;

    /** Executors that were requested together register within this time of each other. */
    private static final long REGISTRATION_MILLIS = 1000;

    /** Spark keeps this much of a heap for itself, and gives {@code spark.memory.fraction} of the rest to tasks. */
    private static final long RESERVED_HEAP = 300L << 20;

    private ExecutorMonitor() {}

    static ClusterSize size(SparkContext spark, Cancellation cancellation) {
        awaitFirst(spark, cancellation);
        // In local mode, the driver's own memory_limit comes out of the same heap.
        long heap = spark.isLocal() ? Runtime.getRuntime().maxMemory() / 2 : (long) spark.executorMemory() << 20;
        double fraction = spark.getConf().getDouble("spark.memory.fraction", 0.6);
        return new ClusterSize(
                Math.max(1, SparkInternals.executorCount(spark)),
                Math.max(1, SparkInternals.slots(spark)),
                Math.max(heap / 4, (long) ((heap - RESERVED_HEAP) * fraction)));
    }

    /** Waits until no more executors register, so that the first statement is not planned for a single one. */
    static void awaitAll(SparkContext spark, Cancellation cancellation) {
        awaitFirst(spark, cancellation);
        for (int seen = 0; !spark.isLocal() && seen < SparkInternals.executorCount(spark); ) {
            seen = SparkInternals.executorCount(spark);
            pause(REGISTRATION_MILLIS, cancellation);
        }
    }

    /** Waits for one executor, except under dynamic allocation, where only a job requests executors. */
    private static void awaitFirst(SparkContext spark, Cancellation cancellation) {
        if (SparkInternals.executorCount(spark) > 0
                || spark.getConf().getBoolean("spark.dynamicAllocation.enabled", false)) {
            return;
        }
        long seconds = spark.getConf().getTimeAsSeconds(WAIT_SETTING, "60s");
        long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(seconds);
        while (SparkInternals.executorCount(spark) == 0) {
            if (spark.isStopped() || System.nanoTime() - end > 0) {
                throw new TenonException(
                        ErrorCode.CLUSTER,
                        spark.isStopped()
                                ? "Spark has ended the application on " + spark.master()
                                        + " before it had an executor; see the master's log"
                                : "%s gave no executor within %d s; see whether its workers have cores and memory to spare, or raise %s"
                                        .formatted(spark.master(), seconds, WAIT_SETTING));
            }
            pause(POLL_MILLIS, cancellation);
        }
    }

    private static void pause(long millis, Cancellation cancellation) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            cancellation.cancel();
        }
        cancellation.check();
    }
}
