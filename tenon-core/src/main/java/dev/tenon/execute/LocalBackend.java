package dev.tenon.execute;

import dev.tenon.backend.Backend;
import dev.tenon.backend.QueryContext;
import dev.tenon.backend.RunningQuery;
import dev.tenon.plan.PhysicalPlan;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/** Runs plans in this JVM, on one pool of daemon threads that grows with the queries at work and shrinks after them. */
public final class LocalBackend implements Backend {
    private final AtomicInteger threadNumbers = new AtomicInteger();
    private final ExecutorService pool = Executors.newCachedThreadPool(this::newThread);

    @Override
    public RunningQuery start(PhysicalPlan plan, QueryContext context) {
        return new LocalQuery(plan, context, pool);
    }

    @Override
    public void close() {
        pool.shutdown();
    }

    private Thread newThread(Runnable work) {
        Thread thread = new Thread(work, "tenon-" + threadNumbers.incrementAndGet());
        thread.setDaemon(true);
        return thread;
    }
}
