package dev.tenon.memory;

import dev.tenon.error.ByteSize;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;

/** The reservations of one statement or table. Closing it frees them all, however the work ended. Thread-safe. */
public final class MemoryAccount implements AutoCloseable {
    private final MemoryBudget budget;
    private long bytes;
    private boolean closed;

    MemoryAccount(MemoryBudget budget) {
        this.budget = budget;
    }

    /** An empty reservation. {@code purpose} names it in an error, as in "a hash join" or "table orders". */
    public Reservation reserve(String purpose) {
        return new Reservation(this, purpose);
    }

    @Override
    public synchronized void close() {
        budget.giveBack(bytes);
        bytes = 0;
        closed = true;
    }

    /** Takes or, for a negative amount, gives back. A thread that outlives the account changes nothing. */
    synchronized boolean tryChange(long amount) {
        if (closed) {
            return true;
        }
        if (amount < 0) {
            budget.giveBack(-amount);
        } else if (!budget.tryTake(amount)) {
            return false;
        }
        bytes += amount;
        return true;
    }

    TenonException refusal(String purpose, long amount) {
        return new TenonException(
                ErrorCode.OUT_OF_MEMORY,
                "Not enough memory for %s: it needs %s more, and %s of the memory_limit of %s is in use"
                        .formatted(
                                purpose,
                                ByteSize.format(amount),
                                ByteSize.format(budget.reservedBytes()),
                                ByteSize.format(budget.limit())));
    }
}
