package dev.tenon.execute.pipeline;

/**
 * The steps by which a query that is parked on an unread result gives up its memory. Each starts when the one before has left the
 * query idle. From any of them, the query resumes when its reader runs out of queued rows.
 */
public enum Suspension {
    NONE,

    /** Tasks finish their morsels into the result queue, which spills, and close. One that reaches the queue's limit parks again. */
    DRAINING,

    /** The tasks that are still open {@linkplain Operator#detach detach} from the structures that they read. */
    DETACHING,

    /** Hash tables, sorted rows and the like are on disk. Each is loaded again when a task needs it. */
    UNLOADED
}
