package dev.tenon.catalog.source;

import dev.tenon.memory.MemoryAccount;
import java.io.Serializable;
import java.util.Optional;

/** A writer that can leave the writing to others, each of which takes a run of the rows, on any machine. */
public interface DivisibleWriter<P> extends TableWriter<P> {
    /** Nothing, if only this machine sees the target. Whatever the others write and this does not adopt, it removes when it closes. */
    Optional<Division> divide();

    /** What has been written, once this has committed. */
    Serializable receipt();

    /** Takes the rows of another writer for its own. Receipts come in the order of the rows. */
    void adopt(Serializable receipt);

    /** Makes the other writers. */
    interface Division extends Serializable {
        DivisibleWriter<?> newWriter(MemoryAccount memory);
    }
}
