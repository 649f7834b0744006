package dev.tenon.memory;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;

/** The reservations of one statement or table. Closing it frees them all, however the work ended. Thread-safe. */
public final class MemoryAccount implements AutoCloseable {
    private final MemoryBudget budget;
    private final List<Spillable> spillables = new ArrayList<>();
    private long bytes;
    private boolean closed;

    MemoryAccount(MemoryBudget budget) {
        this.budget = budget;
    }

    /** An empty reservation. {@code purpose} names it in an error, as in "a hash join" or "table orders". */
    public Reservation reserve(String purpose) {
        return reserve(purpose, change -> {});
    }

    /** An empty reservation that reports each change in its size. */
    public Reservation reserve(String purpose, LongConsumer changes) {
        return new Reservation(this, purpose, changes);
    }

    /** Offers a holder's memory to whoever needs it, until this account closes. */
    public synchronized void register(Spillable holder) {
        if (!closed) {
            spillables.add(holder);
            budget.register(holder);
        }
    }

    public MemoryBudget budget() {
        return budget;
    }

    @Override
    public synchronized void close() {
        spillables.forEach(budget::unregister);
        spillables.clear();
        budget.giveBack(bytes);
        bytes = 0;
        closed = true;
    }

    /** Notes memory that was taken from the budget. A thread that outlives the account keeps none. */
    synchronized void add(long taken) {
        if (closed) {
            budget.giveBack(taken);
        } else {
            bytes += taken;
        }
    }

    synchronized void giveBack(long amount) {
        if (!closed) {
            budget.giveBack(amount);
            bytes -= amount;
        }
    }
}
