package dev.tenon.execute.pipeline;

import dev.tenon.vector.Batch;

/** The sink of a plan that runs on one thread and whose output is pulled, as in a cluster task. */
public interface TaskOutput {
    /** Takes a batch of at least one row, which is valid only during the call. */
    void accept(Batch batch);

    /** Whether the plan should pause until the buffered output has been taken. */
    boolean isFull();

    /** Called after the last batch. */
    void finish();
}
