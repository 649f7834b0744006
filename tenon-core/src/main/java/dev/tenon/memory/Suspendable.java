package dev.tenon.memory;

/** A query as the {@link MemoryArbitrator} sees it: while it is parked on an unread result, it can give up its pinned memory. */
public interface Suspendable {
    /** Whether the query is making progress, and so will free its memory by itself. */
    boolean isRunning();

    /**
     * Takes the next step in giving up memory, if the query is parked. Any thread may call this. It reserves no memory.
     *
     * @return whether another call, now or later, may free more
     */
    boolean suspend();
}
