package dev.tenon.cluster;

import dev.tenon.backend.Backend;
import dev.tenon.backend.QueryContext;
import dev.tenon.backend.RunningQuery;
import dev.tenon.cluster.plan.ClusterSize;
import dev.tenon.cluster.plan.Distributor;
import dev.tenon.cluster.plan.FragmentTree;
import dev.tenon.error.Cancellation;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.execute.LocalBackend;
import dev.tenon.expression.Expressions;
import dev.tenon.io.FileStore;
import dev.tenon.plan.HintLog;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalPlans;
import dev.tenon.profile.QueryProfile;
import java.util.List;
import java.util.ServiceLoader;
import java.util.concurrent.ExecutorService;

/** The backend that runs plans on one {@link Cluster}. */
public final class ClusterBackend implements Backend {
    private final Cluster cluster;
    private final ExecutorService pool = LocalBackend.newPool();

    private ClusterBackend(Cluster cluster) {
        this.cluster = cluster;
    }

    public static ClusterBackend connect(String url, Cancellation cancellation) {
        List<Cluster.Provider> providers =
                ServiceLoader.load(Cluster.Provider.class, Cluster.class.getClassLoader()).stream()
                        .map(ServiceLoader.Provider::get)
                        .toList();
        return providers.stream()
                .filter(provider -> provider.accepts(url))
                .findFirst()
                .map(provider -> new ClusterBackend(provider.connect(url, cancellation)))
                .orElseThrow(
                        () -> new TenonException(
                                ErrorCode.CLUSTER,
                                providers.isEmpty()
                                        ? "Running on \"" + url
                                                + "\" needs tenon-spark and Spark on the class path; start ./tenon with --spark, or see ./tenon classpath --spark"
                                        : "\"" + url
                                                + "\" is not a Spark master URL, such as spark://host:7077, yarn, k8s://host:443 or local[2]"));
    }

    /** The distributed plan for a cluster of this size, from the optimizer's estimates alone. Runs nothing. */
    public static PhysicalPlan predictedPlan(PhysicalPlan plan, QueryContext context, ClusterSize size, HintLog hints) {
        Distributor estimator = Distributor.estimating(plan, context, size, hints);
        estimator.lastStage(rows -> DriverMemory.resultPages(context.memory().limit()));
        return FragmentTree.of(estimator.plannedStages(), new QueryProfile(), stage -> false)
                .plan();
    }

    public FileStore files() {
        return cluster.files();
    }

    public ClusterSize size(Cancellation cancellation) {
        return cluster.size(cancellation);
    }

    @Override
    public RunningQuery start(PhysicalPlan plan, QueryContext context) {
        // A sequence's counter is in the driver.
        boolean usesSequence = PhysicalPlans.nodesWithSubplans(plan).stream()
                .flatMap(node -> node.expressions().stream())
                .anyMatch(Expressions::dependsOnRowOrder);
        return usesSequence || AttachedScans.needsDriver(plan)
                ? LocalBackend.start(plan, context, pool)
                : new ClusterQuery(plan, context, cluster, pool);
    }

    @Override
    public void close() {
        pool.shutdown();
        cluster.close();
    }
}
