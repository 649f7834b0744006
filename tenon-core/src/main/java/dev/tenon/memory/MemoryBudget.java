package dev.tenon.memory;

import java.util.concurrent.atomic.AtomicLong;

/**
 * The memory of one database, shared by its queries and in-memory tables.
 *
 * <pre>MemoryBudget (database) -> MemoryAccount (statement or table) -> Reservation (one structure)</pre>
 */
public final class MemoryBudget {
    private final AtomicLong reserved = new AtomicLong();
    private volatile long limit;

    public MemoryBudget(long limit) {
        this.limit = limit;
    }

    public MemoryAccount openAccount() {
        return new MemoryAccount(this);
    }

    public long limit() {
        return limit;
    }

    /** A lower limit takes nothing back; it refuses new reservations until enough has been freed. */
    public void setLimit(long bytes) {
        limit = bytes;
    }

    public long reservedBytes() {
        return reserved.get();
    }

    boolean tryTake(long bytes) {
        long before;
        do {
            before = reserved.get();
            if (bytes > limit - before) {
                return false;
            }
        } while (!reserved.compareAndSet(before, before + bytes));
        return true;
    }

    void giveBack(long bytes) {
        reserved.addAndGet(-bytes);
    }
}
