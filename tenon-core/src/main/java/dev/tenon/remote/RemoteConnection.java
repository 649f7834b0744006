package dev.tenon.remote;

import dev.tenon.error.TenonException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A JDBC connection borrowed from the pool. One thread uses it at a time; any thread may {@link #abort} it, which ends a
 * blocked call.
 */
final class RemoteConnection {
    private static final int FETCH_ROWS = 2048;

    /** How long a cancel request may take before the socket is closed. */
    private static final long CANCEL_MILLIS = 1000;

    /** How long unwanted rows are drained before their query is killed, which needs a second connection. */
    private static final long SKIP_MILLIS = 100;

    private static final int MYSQL_QUERY_INTERRUPTED = 1317;

    private final ConnectionPool pool;
    private final Connection connection;

    /** MySQL's connection id, or 0 on another server. */
    private final long mysqlId;

    private final AtomicReference<@Nullable TenonException> failure = new AtomicReference<>();
    private volatile @Nullable Statement latest;

    interface RowReader {
        void read(ResultSet row) throws SQLException;
    }

    private RemoteConnection(ConnectionPool pool, Connection connection, long mysqlId) {
        this.pool = pool;
        this.connection = connection;
        this.mysqlId = mysqlId;
    }

    static RemoteConnection borrow(ConnectionPool pool) throws SQLException {
        Connection connection = pool.borrow();
        if (pool.server().dialect() != RemoteDialect.MYSQL) {
            return new RemoteConnection(pool, connection, 0);
        }
        try (Statement statement = connection.createStatement();
                ResultSet id = statement.executeQuery("SELECT connection_id()")) {
            id.next();
            return new RemoteConnection(pool, connection, id.getLong(1));
        } catch (SQLException failure) {
            pool.release(connection);
            throw failure;
        }
    }

    Connection jdbc() {
        return connection;
    }

    /** Starts a query, whose rows stream. Closing the result closes its statement. */
    ResultSet query(String sql, List<?> parameters) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        latest = statement;
        statement.closeOnCompletion();
        // MySQL's own driver streams only when it is asked in this way.
        statement.setFetchSize(RemoteDialect.isOfConnectorJ(connection) ? Integer.MIN_VALUE : FETCH_ROWS);
        for (int index = 0; index < parameters.size(); index++) {
            statement.setObject(index + 1, parameters.get(index));
        }
        check();
        return statement.executeQuery();
    }

    void forEachRow(String sql, List<?> parameters, RowReader reader) throws SQLException {
        try (ResultSet rows = query(sql, parameters)) {
            while (rows.next()) {
                reader.read(rows);
            }
        }
    }

    /**
     * Closes a result early, without ending the transaction. MySQL's drivers drain the remaining rows, so a long query is
     * killed.
     */
    void skipRest(ResultSet rows) throws SQLException {
        CountDownLatch closed = new CountDownLatch(1);
        Thread canceller = inBackground(() -> {
            if (mysqlId != 0 && !closed.await(SKIP_MILLIS, TimeUnit.MILLISECONDS)) {
                // Statement.cancel does nothing in MySQL's own driver once rows have begun to stream.
                try (Connection other = pool.borrow();
                        Statement kill = other.createStatement()) {
                    kill.execute("KILL QUERY " + mysqlId);
                }
            }
        });
        try {
            rows.close();
        } catch (SQLException ended) {
            if (ended.getErrorCode() != MYSQL_QUERY_INTERRUPTED) {
                throw ended;
            }
        } finally {
            closed.countDown();
        }
        try {
            // A late cancel would hit the next query.
            canceller.join();
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new SQLException("the thread was interrupted", interrupted);
        }
    }

    boolean isAborted() {
        return failure.get() != null;
    }

    /** Throws the reason for the abort, if there was one. */
    void check() {
        TenonException reason = failure.get();
        if (reason != null) {
            throw reason;
        }
    }

    /** Cancels the query and closes the connection, in the background, since the caller may be cancelling a whole statement. */
    void abort(TenonException reason) {
        if (failure.compareAndSet(null, reason)) {
            inBackground(() -> {
                Statement statement = latest;
                if (statement != null) {
                    inBackground(statement::cancel).join(CANCEL_MILLIS);
                }
                try (connection) {
                    connection.abort(Runnable::run);
                }
            });
        }
    }

    private interface Task {
        void run() throws SQLException, InterruptedException;
    }

    private static Thread inBackground(Task work) {
        Thread thread = new Thread(
                () -> {
                    try {
                        work.run();
                    } catch (SQLException | InterruptedException | RuntimeException gone) {
                        // The query or connection has already ended.
                    }
                },
                "tenon-remote-cancel");
        thread.setDaemon(true);
        thread.start();
        return thread;
    }
}
