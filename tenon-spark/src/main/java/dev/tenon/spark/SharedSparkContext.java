package dev.tenon.spark;

import dev.tenon.error.Cancellation;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import java.net.InetAddress;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.jspecify.annotations.Nullable;

/**
 * Shares the JVM's one {@link SparkContext} among sessions. A context that the application started is used as it is.
 * One that Tenon started is replaced if it is idle and another master is wanted, and stops soon after its last user
 * leaves. Thread-safe.
 */
final class SharedSparkContext {
    /** How long an unused context stays, so that a connection per statement does not restart Spark each time. */
    private static final long LINGER_SECONDS = 10;

    static final SharedSparkContext OF_THIS_JVM = new SharedSparkContext();

    private @Nullable SparkContext own;
    private @Nullable SparkContext contextWithJars;
    private int users;
    private long arrivals;
    private int openJobs;

    private SharedSparkContext() {}

    synchronized void enter() {
        users++;
        arrivals++;
    }

    synchronized void leave() {
        long seen = arrivals;
        if (--users == 0) {
            CompletableFuture.delayedExecutor(LINGER_SECONDS, TimeUnit.SECONDS)
                    .execute(() -> stopUnlessUsedSince(seen));
        }
    }

    /** A running context for this master, whose executors have Tenon's code. */
    synchronized SparkContext get(String master, Cancellation cancellation) {
        SparkContext active = SparkInternals.activeContext().orElse(null);
        if (active == null || !active.master().equals(master)) {
            MasterCheck.checkReachable(master);
            if (active != null) {
                stopForOtherMaster(active, master);
            }
            active = start(master);
            own = active;
            ExecutorMonitor.awaitAll(active, cancellation);
        }
        if (!active.equals(contextWithJars)) {
            OwnCode.sendJars(active);
            contextWithJars = active;
        }
        return active;
    }

    /** As {@link #get}, and keeps the context from being replaced until {@link #endJob}. */
    synchronized SparkContext beginJob(String master, Cancellation cancellation) {
        SparkContext spark = get(master, cancellation);
        openJobs++;
        return spark;
    }

    synchronized void endJob() {
        openJobs--;
    }

    private void stopForOtherMaster(SparkContext active, String master) {
        if (!active.equals(own) || openJobs > 0) {
            throw new TenonException(
                    ErrorCode.CLUSTER,
                    "Cannot run on \"%s\": a JVM has one SparkContext, and this one's is in use for \"%s\""
                            .formatted(master, active.master()));
        }
        active.stop();
    }

    private synchronized void stopUnlessUsedSince(long seen) {
        if (arrivals == seen && own != null) {
            own.stop();
            own = null;
            contextWithJars = null;
        }
    }

    /** Starts a context. Settings from spark-submit and {@code -Dspark.*} override these defaults. */
    private static SparkContext start(String master) {
        SparkConf settings = new SparkConf()
                .setMaster(master)
                .setIfMissing("spark.app.name", "Tenon")
                .setIfMissing("spark.ui.showConsoleProgress", "false");
        if (master.startsWith("local")) {
            String loopback = InetAddress.getLoopbackAddress().getHostAddress();
            settings.setIfMissing("spark.driver.host", loopback)
                    .setIfMissing("spark.driver.bindAddress", loopback)
                    .setIfMissing("spark.ui.enabled", "false");
        }
        OwnCode.localClassPath().ifPresent(path -> settings.setIfMissing("spark.executor.extraClassPath", path));
        try {
            return new SparkContext(settings);
        } catch (Exception failure) {
            throw new TenonException(
                    ErrorCode.CLUSTER,
                    "Cannot start Spark on \"" + master + "\": " + SparkFailures.firstLine(failure),
                    failure);
        }
    }
}
