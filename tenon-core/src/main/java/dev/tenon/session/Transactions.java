package dev.tenon.session;

import dev.tenon.catalog.SessionCatalog;
import dev.tenon.error.Cancellation;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.sql.tree.Statement;
import dev.tenon.storage.Snapshot;
import dev.tenon.storage.Store;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The transaction state of a session: auto-commit, or the open transaction. Thread-safe; the statements of one transaction run one at a time. */
final class Transactions {
    private final Store store;

    /** The session's temporary tables and views. */
    private final Store temporary;

    private volatile boolean autoCommit = true;
    private volatile @Nullable SessionTransaction open;

    private final AtomicLong ended = new AtomicLong();

    /** The appenders with unflushed rows of the current transaction, and their threads. */
    private final Map<Appender, Thread> unwritten = new ConcurrentHashMap<>();

    Transactions(Store store) {
        this.store = store;
        this.temporary = new Store(store.memory());
    }

    boolean autoCommit() {
        return autoCommit;
    }

    /** A number that identifies the current transaction; -1 in auto-commit. */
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
            commit(new Cancellation());
        }
        autoCommit = on;
    }

    /** Runs the work in the open transaction, or else in a new one that it commits. The cancellation ends that commit's wait for locks. */
    <T> T run(Cancellation cancellation, Function<SessionTransaction, T> work) {
        if (open != null || !autoCommit) {
            synchronized (this) {
                if (open == null && !autoCommit) {
                    open = new SessionTransaction(temporary, store, true);
                }
                SessionTransaction current = open;
                if (current != null) {
                    return current.runStatement(work);
                }
            }
        }
        SessionTransaction own = new SessionTransaction(temporary, store, false);
        try {
            T result = work.apply(own);
            own.commit(cancellation);
            return result;
        } finally {
            own.rollback();
        }
    }

    /** The catalog that a statement would see now. Starts no transaction. */
    SessionCatalog catalog() {
        if (open != null) {
            return run(new Cancellation(), SessionTransaction::catalog);
        }
        try (Snapshot latest = store.snapshot();
                Snapshot own = temporary.snapshot()) {
            return new SessionCatalog(own.catalog(), latest.catalog());
        }
    }

    /** Executes BEGIN, COMMIT or ROLLBACK. */
    synchronized void execute(Statement.Transaction command, Cancellation cancellation) {
        boolean begins = command == Statement.Transaction.BEGIN;
        if (begins ? open != null : open == null && autoCommit) {
            throw new TenonException(
                    ErrorCode.INVALID_TRANSACTION_STATE,
                    begins
                            ? "A transaction is open already; COMMIT it or ROLLBACK first"
                            : "No transaction is open: without BEGIN, each statement has committed by itself");
        } else if (begins) {
            open = new SessionTransaction(temporary, store, true);
        } else if (command == Statement.Transaction.COMMIT) {
            commit(cancellation);
        } else {
            rollback();
        }
    }

    /** Rolls back, and frees the temporary tables. No statement is running. */
    void close() {
        try (temporary) {
            rollback();
        }
    }

    private synchronized void commit(Cancellation cancellation) {
        flushAppenders();
        detach().ifPresent(transaction -> transaction.commit(cancellation));
    }

    private synchronized void rollback() {
        detach().ifPresent(SessionTransaction::rollback);
    }

    /** Leaves the session without a transaction, and returns the one that was open. */
    private Optional<SessionTransaction> detach() {
        unwritten.clear();
        ended.incrementAndGet();
        SessionTransaction ending = open;
        open = null;
        return Optional.ofNullable(ending);
    }

    /** Without their rows, a commit would be partial. If this fails, the transaction stays open. */
    private void flushAppenders() {
        if (!unwritten.values().stream().allMatch(Thread.currentThread()::equals)) {
            throw new TenonException(
                    ErrorCode.INVALID_TRANSACTION_STATE,
                    "An appender on another thread holds rows of this transaction; flush or close it, and then COMMIT");
        }
        List.copyOf(unwritten.keySet()).forEach(Appender::flush);
    }
}
