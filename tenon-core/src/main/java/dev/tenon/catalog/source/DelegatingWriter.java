package dev.tenon.catalog.source;

import dev.tenon.memory.MemoryAccount;
import java.io.Serializable;
import java.util.Optional;

/**
 * A table writer that can delegate runs of its rows to writers in a cluster's tasks, and commit their files as its own.
 */
public interface DelegatingWriter<P> extends TableWriter<P> {
    /**
     * A factory of such writers; empty if only this machine sees the target. Closing this writer removes whatever they
     * wrote and it did not adopt.
     */
    Optional<DelegateFactory> delegates();

    /** After commit, a description of what was written, for the delegating writer to {@link #adopt}. */
    Serializable commitMessage();

    /** Takes over the output of a delegate. Calls come in the order of the rows. */
    void adopt(Serializable receipt);

    /** Creates the delegates. It is sent to each task. */
    interface DelegateFactory extends Serializable {
        DelegatingWriter<?> newWriter(MemoryAccount memory);
    }
}
