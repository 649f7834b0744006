package dev.tenon.execute.pipeline;

import dev.tenon.vector.Batch;

/** Where the rows of a plan that runs on one thread end up. */
public interface Outlet {
    /** Takes a batch of at least one row, which is valid only during the call. */
    void accept(Batch batch);

    /** Whether the plan should pause, so that what has come of its rows can be taken away. */
    boolean isFull();

    /** Called after the last batch. */
    void finish();
}
