package dev.tenon.memory;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** The reservations of one query, statement or table. Closing it frees them all, however the work ended. Thread-safe. */
public final class MemoryAccount implements AutoCloseable {
    private final MemoryBudget budget;
    private final List<Spillable> spillables = new ArrayList<>();
    private final Runnable check;
    private @Nullable Suspendable query;
    private long bytes;
    private boolean closed;

    MemoryAccount(MemoryBudget budget, Runnable check) {
        this.check = check;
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

    /** Registers a holder that other reservations may spill, until this account closes. */
    public synchronized void register(Spillable holder) {
        if (!closed) {
            spillables.add(holder);
            budget.register(holder);
        }
    }

    /** Lets other statements suspend the query that owns this account, until it closes. */
    public synchronized void registerQuery(Suspendable owner) {
        StatementMemory statement = budget.statement();
        if (statement != null && !closed) {
            query = owner;
            statement.queries().add(owner);
        }
    }

    public MemoryBudget budget() {
        return budget;
    }

    @Override
    public synchronized void close() {
        spillables.forEach(budget::unregister);
        spillables.clear();
        StatementMemory statement = budget.statement();
        if (statement != null && query != null) {
            statement.queries().remove(query);
        }
        budget.giveBack(bytes);
        bytes = 0;
        closed = true;
    }

    boolean takeOrWait(long amount) {
        return budget.takeOrWait(amount, check);
    }

    /** Records memory that was taken from the budget. A thread that outlives the account keeps none. */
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
