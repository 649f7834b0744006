package dev.tenon.backend;

import dev.tenon.plan.physical.PhysicalPlan;

/** Runs physical plans. Thread-safe. */
public interface Backend extends AutoCloseable {
    /** Starts the plan and returns at once. */
    RunningQuery start(PhysicalPlan plan, QueryContext context);

    /** Frees the threads. */
    @Override
    void close();
}
