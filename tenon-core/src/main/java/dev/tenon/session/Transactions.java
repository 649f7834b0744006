package dev.tenon.session;

import dev.tenon.catalog.Catalog;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.sql.Statement;
import dev.tenon.storage.Snapshot;
import dev.tenon.storage.Store;
import dev.tenon.storage.Transaction;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Gives each statement of a session its transaction. Thread-safe; the statements of one transaction take turns. */
final class Transactions {
    private final Store store;
    private volatile boolean autoCommit = true;
    private volatile @Nullable Transaction open;

    private final AtomicLong ended = new AtomicLong();

    Transactions(Store store) {
        this.store = store;
    }

    boolean autoCommit() {
        return autoCommit;
    }

    /** Tells one transaction from the next. Statements that commit by themselves are in none, and get -1. */
    long number() {
        return open == null && autoCommit ? -1 : ended.get();
    }

    boolean isOpen() {
        return open != null;
    }

    synchronized void setAutoCommit(boolean on) {
        if (on && !autoCommit) {
            end(true);
        }
        autoCommit = on;
    }

    /** Does the work in the open transaction, or else in one of its own. */
    <T> T run(Function<Transaction, T> work) {
        if (open != null || !autoCommit) {
            synchronized (this) {
                if (open == null && !autoCommit) {
                    open = new Transaction(store, true);
                }
                Transaction current = open;
                if (current != null) {
                    return work.apply(current);
                }
            }
        }
        Transaction own = new Transaction(store, false);
        try {
            T result = work.apply(own);
            own.commit();
            return result;
        } finally {
            own.rollback();
        }
    }

    /** The names that a statement would see now. It starts no transaction. */
    Catalog catalog() {
        if (open != null) {
            return run(Transaction::catalog);
        }
        try (Snapshot latest = store.snapshot()) {
            return latest.catalog();
        }
    }

    synchronized void obey(Statement.Transaction command) {
        boolean begins = command == Statement.Transaction.BEGIN;
        if (begins ? open != null : open == null && autoCommit) {
            throw new TenonException(
                    ErrorCode.INVALID_TRANSACTION_STATE,
                    begins
                            ? "A transaction is open already; COMMIT it or ROLLBACK first"
                            : "No transaction is open: without BEGIN, each statement has committed by itself");
        } else if (begins) {
            open = new Transaction(store, true);
        } else {
            end(command == Statement.Transaction.COMMIT);
        }
    }

    synchronized void end(boolean commit) {
        ended.incrementAndGet();
        Transaction ending = open;
        open = null;
        if (ending != null && commit) {
            ending.commit();
        } else if (ending != null) {
            ending.rollback();
        }
    }
}
