package dev.tenon.execute;

import dev.tenon.backend.Backend;
import dev.tenon.backend.QueryContext;
import dev.tenon.backend.Replanner;
import dev.tenon.backend.RunningQuery;
import dev.tenon.execute.pipeline.WorkerPool;
import dev.tenon.memory.DeepStack;
import dev.tenon.plan.physical.PhysicalPlan;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Runs plans in this JVM, on one {@link WorkerPool}. */
public final class LocalBackend implements Backend {
    private final WorkerPool pool = new WorkerPool();

    /** An unbounded pool of daemon threads, for the coordinator and the executors of a cluster, which mostly wait. */
    public static ExecutorService newPool() {
        return Executors.newCachedThreadPool(DeepStack::new);
    }

    /** Runs a plan on the threads of another backend. */
    public static RunningQuery start(PhysicalPlan plan, QueryContext context, Executor pool) {
        return new LocalQuery(plan, context, pool);
    }

    @Override
    public RunningQuery start(PhysicalPlan plan, QueryContext context) {
        return start(plan, context, pool);
    }

    @Override
    public RunningQuery start(PhysicalPlan plan, QueryContext context, Replanner replanner) {
        return new ReplanningQuery(plan, context, pool, replanner);
    }

    @Override
    public void close() {
        pool.close();
    }
}
