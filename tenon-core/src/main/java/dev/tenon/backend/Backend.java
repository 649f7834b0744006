package dev.tenon.backend;

import dev.tenon.plan.physical.PhysicalPlan;

/** An execution backend, local or on a cluster: it runs physical plans. Thread-safe. */
public interface Backend extends AutoCloseable {
    /** Starts the plan and returns at once. */
    RunningQuery start(PhysicalPlan plan, QueryContext context);

    /** As {@link #start(PhysicalPlan, QueryContext)}. A backend that can change a running plan does so with the replanner. */
    default RunningQuery start(PhysicalPlan plan, QueryContext context, Replanner replanner) {
        return start(plan, context);
    }

    /** Frees the threads. */
    @Override
    void close();
}
