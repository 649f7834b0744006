package dev.tenon.spark;

import dev.tenon.cluster.Cluster;
import dev.tenon.error.Cancellation;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import java.util.regex.Pattern;

/** Connects to Spark masters. Found by {@link java.util.ServiceLoader}; it loads no Spark class until it connects. */
public final class SparkProvider implements Cluster.Provider {
    private static final Pattern MASTER = Pattern.compile("local(\\[.+])?|local-cluster\\[.+]|yarn|(spark|k8s)://.+");

    @Override
    public boolean accepts(String url) {
        return MASTER.matcher(url).matches();
    }

    @Override
    public Cluster connect(String url, Cancellation cancellation) {
        SparkVersion.check(SparkProvider.class.getClassLoader(), "the driver");
        try {
            return new SparkCluster(url, cancellation);
        } catch (NoClassDefFoundError missing) {
            throw new TenonException(
                    ErrorCode.CLUSTER,
                    "Running on \"" + url + "\" needs Spark " + SparkVersion.NEEDED + " on the class path, which lacks "
                            + missing.getMessage(),
                    missing);
        }
    }
}
