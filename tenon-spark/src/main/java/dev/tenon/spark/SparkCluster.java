package dev.tenon.spark;

import dev.tenon.cluster.Cluster;
import dev.tenon.cluster.plan.ClusterSize;
import dev.tenon.error.Cancellation;
import dev.tenon.io.FileStore;
import org.apache.spark.SparkContext;

/** The {@link Cluster} of one Spark master. It looks up the context for each job, so a stopped context is replaced. */
final class SparkCluster implements Cluster {
    private final SharedSparkContext contexts = SharedSparkContext.OF_THIS_JVM;
    private final String master;
    private final FileStore files;
    private final long inlineBytes;

    SparkCluster(String master, Cancellation cancellation) {
        contexts.enter();
        try {
            SparkContext spark = contexts.get(master, cancellation);
            this.master = master;
            this.files = HadoopFileStore.of(spark.hadoopConfiguration());
            this.inlineBytes = spark.getConf().getSizeAsBytes("spark.tenon.inlineBytes", "16m");
        } catch (RuntimeException failure) {
            contexts.leave();
            throw failure;
        }
    }

    @Override
    public ClusterSize size(Cancellation cancellation) {
        return ExecutorMonitor.size(contexts.get(master, cancellation), cancellation);
    }

    @Override
    public FileStore files() {
        return files;
    }

    @Override
    public long inlineBytes() {
        return inlineBytes;
    }

    @Override
    public Shuffle run(Job job, Cancellation cancellation) {
        SparkContext spark = contexts.beginJob(master, cancellation);
        Runnable undo = contexts::endJob;
        try {
            SparkShuffle shuffle = new SparkShuffle(spark, job, ExecutorMonitor.size(spark, cancellation), undo);
            undo = shuffle::close;
            shuffle.write(cancellation);
            return shuffle;
        } catch (RuntimeException | Error failure) {
            undo.run();
            throw failure;
        }
    }

    @Override
    public void close() {
        contexts.leave();
    }
}
