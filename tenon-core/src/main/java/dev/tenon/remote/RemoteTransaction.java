package dev.tenon.remote;

import dev.tenon.error.Cancellation;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The transaction in which one statement reads one server. All its queries go through one connection, and so see one snapshot.
 *
 * <p>Threads take turns, for a batch of rows at a time, and none waits for another while it has its turn. Where a connection
 * streams only one result at a time, a new query first has the open result read into a buffer that can spill.
 */
final class RemoteTransaction implements AutoCloseable {
    private static final int MYSQL_TABLE_CHANGED = 1412;

    private final RemoteTransactions statement;
    private final ConnectionPool pool;
    private volatile @Nullable RemoteConnection link;

    /** What stops the thread whose turn it is. */
    private volatile @Nullable Cancellation caller;

    /** The result that occupies the connection. */
    private @Nullable ResultSet streaming;

    /** Its reader, or null if that wants no more of it. */
    private @Nullable RemoteRows reader;

    interface Work<T> {
        T on(RemoteConnection link) throws SQLException;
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

    /** Lets {@code stop} end a wait for the server. That costs the connection, but the plan is over by then. */
    void watch(Cancellation stop) {
        stop.onCancel(reason -> {
            RemoteConnection current = link;
            if (stop.equals(caller) && current != null) {
                current.abort(reason);
            }
        });
    }

    /** Runs queries that leave no result open. {@code action} completes "Cannot ...". */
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

    /** Takes a turn. A failure leaves the connection in an unknown state, so it is cut, and its other readers fail alike. */
    synchronized <T> T call(String action, Cancellation stop, Work<T> work) {
        caller = stop;
        RemoteConnection current = link;
        try {
            stop.check();
            if (current == null || current.isAborted()) {
                streaming = null;
                reader = null;
                current = RemoteConnection.borrow(pool);
                link = current;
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
            // A failure after a cancel is only its echo.
            stop.check();
            throw failure;
        } finally {
            caller = null;
        }
    }

    /** Starts a query during a turn. Its result is given back to {@link #finish} or {@link #abandon}. */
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

    /** Fails if a table that has been locked so far was replaced after the snapshot was taken, and so looks empty in it. */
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

    /** For a result that has been read to its end. */
    synchronized void finish(ResultSet result) throws SQLException {
        streaming = null;
        reader = null;
        result.close();
    }

    /** For a result whose other rows are not wanted. They are skipped only if the connection is needed again. */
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
        RemoteConnection last = link;
        link = null;
        if (last != null && streaming != null) {
            last.abort(new TenonException(ErrorCode.CLOSED, "The result is closed"));
        } else if (last != null && !last.isAborted()) {
            pool.release(last.connection());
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
