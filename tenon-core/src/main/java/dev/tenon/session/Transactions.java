package dev.tenon.session;

import dev.tenon.catalog.SessionCatalog;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.sql.tree.Statement;
import dev.tenon.storage.Snapshot;
import dev.tenon.storage.Store;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Gives each statement of a session its transaction. Thread-safe; the statements of one transaction take turns. */
final class Transactions {
    private final Store store;

    /** The session's temporary tables and views. */
    private final Store temporary;

    private volatile boolean autoCommit = true;
    private volatile @Nullable SessionTransaction open;

    private final AtomicLong ended = new AtomicLong();

    /** The appenders that hold rows of the current transaction, with their threads. */
    private final Map<Appender, Thread> unwritten = new ConcurrentHashMap<>();

    Transactions(Store store) {
        this.store = store;
        this.temporary = new Store(store.memory());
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

    void noteUnwritten(Appender appender) {
        unwritten.put(appender, Thread.currentThread());
    }

    void noteWritten(Appender appender) {
        unwritten.remove(appender);
    }

    synchronized void setAutoCommit(boolean on) {
        if (on && !autoCommit) {
            end(true);
        }
        autoCommit = on;
    }

    /** Does the work in the open transaction, or else in one of its own. */
    <T> T run(Function<SessionTransaction, T> work) {
        if (open != null || !autoCommit) {
            synchronized (this) {
                if (open == null && !autoCommit) {
                    open = new SessionTransaction(temporary, store, true);
                }
                SessionTransaction current = open;
                if (current != null) {
                    return work.apply(current);
                }
            }
        }
        SessionTransaction own = new SessionTransaction(temporary, store, false);
        try {
            T result = work.apply(own);
            own.commit();
            return result;
        } finally {
            own.rollback();
        }
    }

    /** The names that a statement would see now. It starts no transaction. */
    SessionCatalog catalog() {
        if (open != null) {
            return run(SessionTransaction::catalog);
        }
        try (Snapshot latest = store.snapshot();
                Snapshot own = temporary.snapshot()) {
            return new SessionCatalog(own.catalog(), latest.catalog());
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
            open = new SessionTransaction(temporary, store, true);
        } else {
            end(command == Statement.Transaction.COMMIT);
        }
    }

    /** Rolls back, and frees the temporary tables. No statement is running. */
    void close() {
        try (temporary) {
            end(false);
        }
    }

    private synchronized void end(boolean commit) {
        if (commit) {
            flushAppenders();
        }
        unwritten.clear();
        ended.incrementAndGet();
        SessionTransaction ending = open;
        open = null;
        if (ending != null && commit) {
            ending.commit();
        } else if (ending != null) {
            ending.rollback();
        }
    }

    /** A commit without their rows would be part of a transaction. If this fails, the transaction stays open. */
    private void flushAppenders() {
        if (!unwritten.values().stream().allMatch(Thread.currentThread()::equals)) {
            throw new TenonException(
                    ErrorCode.INVALID_TRANSACTION_STATE,
                    "An appender on another thread holds rows of this transaction; flush or close it, and then COMMIT");
        }
        List.copyOf(unwritten.keySet()).forEach(Appender::flush);
    }
}
