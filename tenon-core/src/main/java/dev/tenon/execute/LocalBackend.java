package dev.tenon.execute;

import dev.tenon.backend.Backend;
import dev.tenon.backend.QueryContext;
import dev.tenon.backend.RunningQuery;
import dev.tenon.memory.DeepStack;
import dev.tenon.plan.physical.PhysicalPlan;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Runs plans in this JVM, on one pool of threads. */
public final class LocalBackend implements Backend {

    private final ExecutorService pool = newPool();

    /** A pool of daemon threads that grows with the work and shrinks after it. */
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
    public void close() {
        pool.shutdown();
    }
}
