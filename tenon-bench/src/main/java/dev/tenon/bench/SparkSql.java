package dev.tenon.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Spark SQL, with adaptive execution. Tenon finds its context, and so runs on the same executors. */
final class SparkSql implements AutoCloseable {
    /** Spark's default of 200 is for far larger clusters. Adaptive execution merges those that turn out small. */
    private static final int PARTITIONS_PER_CORE = 4;

    private static final Pattern LOCAL_CLUSTER = Pattern.compile("local-cluster\\[(\\d+),.*");

    private static final Pattern DECIMAL_LITERAL = Pattern.compile("(?i)\\bDECIMAL\\s+'([\\d.]+)'");

    private final SparkSession session;

    SparkSql(String master) {
        SparkConf settings = new SparkConf()
                .setMaster(master)
                .setAppName("Tenon's benchmark")
                .set("spark.sql.adaptive.enabled", "true")
                .setIfMissing("spark.ui.enabled", "false")
                .setIfMissing(
                        "spark.sql.warehouse.dir",
                        Path.of(System.getProperty("java.io.tmpdir"), "spark-warehouse")
                                .toString());
        Matcher local = LOCAL_CLUSTER.matcher(master);
        if (local.matches()) {
            // Rows cross a socket, as between machines.
            settings.set("spark.shuffle.readHostLocalDisk", "false")
                    .set("spark.scheduler.minRegisteredResourcesRatio", "1")
                    .setIfMissing("spark.executor.memory", master.replaceAll(".*,\\s*(\\d+)]", "$1m"));
        }
        session = SparkSession.builder().config(settings).getOrCreate();
        awaitExecutors(local.matches() ? Integer.parseInt(local.group(1)) : 0);
        session.conf().set("spark.sql.shuffle.partitions", partitions());
    }

    /** Waits for the executors to register. Spark counts the driver as one. */
    private void awaitExecutors(int count) {
        Instant end = Instant.now().plus(Duration.ofMinutes(1));
        while (session.sparkContext().statusTracker().getExecutorInfos().length <= count) {
            if (Instant.now().isAfter(end)) {
                session.stop();
                throw new IllegalStateException("The executors have not started; see their logs in $SPARK_HOME/work");
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100));
        }
    }

    int partitions() {
        return PARTITIONS_PER_CORE * session.sparkContext().defaultParallelism();
    }

    void load(DataSet data) throws IOException {
        data.filesByTable()
                .forEach((table, file) ->
                        session.read().parquet(file.toAbsolutePath().toString()).createOrReplaceTempView(table));
    }

    /** Runs the query's setup. Its views become temporary, as a view over a temporary view must be. */
    void prepare(Query query) {
        query.setup().forEach(sql -> session.sql(sql.replaceFirst("(?i)\\bVIEW\\b", "TEMPORARY VIEW")));
    }

    /** Parses, plans and runs the query, and fetches all its rows. */
    List<Row> fetch(String sql, Duration timeout) throws SQLException {
        CompletableFuture<Void> alarm = CompletableFuture.runAsync(
                session.sparkContext()::cancelAllJobs,
                CompletableFuture.delayedExecutor(timeout.toMillis(), TimeUnit.MILLISECONDS));
        session.sparkContext().setInterruptOnCancel(true);
        try {
            // Spark SQL has no DECIMAL '0.06', but takes 0.06 for one.
            return session.sql(DECIMAL_LITERAL.matcher(sql).replaceAll("$1")).collectAsList();
        } catch (Exception failure) {
            throw new SQLException(
                    alarm.isDone()
                            ? "Spark SQL has not finished after " + timeout.toSeconds() + " s"
                            : "Spark SQL failed: "
                                    + String.valueOf(failure.getMessage())
                                            .strip()
                                            .lines()
                                            .findFirst()
                                            .orElse(""),
                    failure);
        } finally {
            alarm.cancel(false);
            session.sparkContext().setInterruptOnCancel(false);
        }
    }

    @Override
    public void close() {
        session.stop();
    }
}
