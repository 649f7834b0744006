package dev.tenon.backend;

import dev.tenon.plan.physical.PhysicalPlan;

/** An execution backend, local or on a cluster: it runs physical plans. Thread-safe. */
public interface Backend extends AutoCloseable {
    /** Starts the plan and returns at once. */
    RunningQuery start(PhysicalPlan plan, QueryContext context);

    /** Frees the threads. */
    @Override
    void close();
}
