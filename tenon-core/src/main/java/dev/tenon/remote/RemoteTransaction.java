package dev.tenon.remote;

import dev.tenon.error.Cancellation;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The transaction in which one statement reads one server. All its queries use one connection, and so see one snapshot.
 *
 * <p>Threads use the connection under this object's monitor, one batch at a time, and never wait for each other while
 * holding it. If the driver streams only one result at a time, a new query first reads the open result into a buffer that
 * can spill.
 */
final class RemoteTransaction implements AutoCloseable {
    private static final int MYSQL_TABLE_CHANGED = 1412;

    private final RemoteTransactions statement;
    private final ConnectionPool pool;
    private volatile @Nullable RemoteConnection connection;

    /** The cancellation of the thread that is using the connection. */
    private volatile @Nullable Cancellation caller;

    /** The result that occupies the connection. */
    private @Nullable ResultSet streaming;

    /** The reader of that result, or null if it has abandoned it. */
    private @Nullable RemoteRows reader;

    interface Work<T> {
        T on(RemoteConnection connection) throws SQLException;
    }

    RemoteTransaction(RemoteTransactions statement, ConnectionPool pool) {
        this.statement = statement;
        this.pool = pool;
        watch(statement.cancellation());
    }

    RemoteTransactions statement() {
        return statement;
    }

    RemoteDialect dialect() {
        return pool.server().dialect();
    }

    /** Lets {@code stop} end a wait for the server. That aborts the connection, which the cancelled plan no longer needs. */
    void watch(Cancellation stop) {
        stop.onCancel(reason -> {
            RemoteConnection current = connection;
            if (stop.equals(caller) && current != null) {
                current.abort(reason);
            }
        });
    }

    /** Runs metadata queries, which leave no result open. {@code action} completes the error message "Cannot ...". */
    synchronized <T> T describe(String action, Work<T> work) {
        try {
            return call(action, statement.cancellation(), own -> {
                freeConnection(own);
                return work.on(own);
            });
        } finally {
            if (!statement.keepsSnapshots()) {
                close();
            }
        }
    }

    /**
     * Runs work on the connection. A failure leaves it in an unknown state, so it is aborted, and its other readers fail
     * with the same error.
     */
    synchronized <T> T call(String action, Cancellation stop, Work<T> work) {
        caller = stop;
        RemoteConnection current = connection;
        try {
            stop.check();
            if (current == null || current.isAborted()) {
                streaming = null;
                reader = null;
                current = RemoteConnection.borrow(pool);
                connection = current;
                stop.check();
            }
            T result = work.on(current);
            // A driver may take a cancel for the end of the rows.
            current.check();
            return result;
        } catch (SQLException | RuntimeException thrown) {
            if (thrown instanceof SQLException refusal
                    && dialect() == RemoteDialect.MYSQL
                    && refusal.getErrorCode() == MYSQL_TABLE_CHANGED) {
                statement.snapshotIsStale();
            }
            TenonException failure =
                    thrown instanceof TenonException own ? own : pool.server().failure(action, thrown);
            if (current != null) {
                current.abort(failure);
            }
            // After a cancel, report the cancel rather than the failure that it caused.
            stop.check();
            throw failure;
        } finally {
            caller = null;
        }
    }

    /** Starts a query from within {@link #call}. Its result must be passed to {@link #finish} or {@link #abandon}. */
    synchronized ResultSet open(RemoteConnection own, RemoteRows rows, String sql, List<?> parameters)
            throws SQLException {
        freeConnection(own);
        ResultSet result = own.query(sql, parameters);
        if (!dialect().interleavesResults()) {
            streaming = result;
            reader = rows;
        }
        return result;
    }

    /**
     * Throws if a table that this transaction has locked was replaced after the snapshot was taken, since PostgreSQL then
     * shows it as empty.
     */
    void checkSnapshot(RemoteConnection own) throws SQLException {
        if (dialect() == RemoteDialect.POSTGRESQL) {
            own.forEachRow("""
                    SELECT CAST(CAST(l.relation AS regclass) AS text) FROM pg_locks l LEFT JOIN pg_class c ON c.oid = l.relation
                    WHERE l.pid = pg_backend_pid() AND l.locktype = 'relation'
                    AND (c.oid IS NULL OR (c.relkind IN ('r', 'm') AND c.relfilenode NOT IN (0, pg_relation_filenode(c.oid))))""", List.of(), row -> {
                statement.snapshotIsStale();
                throw new SQLException(row.getString(1)
                        + " was truncated or replaced while the statement ran; run the statement again");
            });
        }
    }

    /** Closes a result that has been read to its end. */
    synchronized void finish(ResultSet result) throws SQLException {
        streaming = null;
        reader = null;
        result.close();
    }

    /** Gives up a result early. Its remaining rows are skipped only if the connection is needed again. */
    synchronized void abandon(ResultSet result) {
        if (result.equals(streaming)) {
            reader = null;
        } else if (dialect().interleavesResults()) {
            try {
                result.close();
            } catch (SQLException lost) {
                // The next use of the connection reports it.
            }
        }
    }

    @Override
    public synchronized void close() {
        RemoteConnection last = connection;
        connection = null;
        if (last != null && streaming != null) {
            last.abort(new TenonException(ErrorCode.CLOSED, "The result is closed"));
        } else if (last != null && !last.isAborted()) {
            pool.release(last.jdbc());
        }
    }

    private void freeConnection(RemoteConnection own) throws SQLException {
        if (reader != null) {
            reader.bufferRest();
        } else if (streaming != null) {
            own.skipRest(streaming);
            streaming = null;
        }
    }
}
