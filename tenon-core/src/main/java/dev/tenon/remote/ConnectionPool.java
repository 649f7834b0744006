package dev.tenon.remote;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** The pool of connections to one server. Thread-safe. */
final class ConnectionPool {
    private static final int MAX_IDLE = 8;
    private static final int PING_SECONDS = 5;

    private final Server server;

    /** Null after {@link #close}. */
    private @Nullable Deque<Connection> idle = new ArrayDeque<>();

    ConnectionPool(Server server) {
        this.server = server;
    }

    Server server() {
        return server;
    }

    Connection borrow() throws SQLException {
        Connection connection = takeIdle();
        while (connection != null && !connection.isValid(PING_SECONDS)) {
            discard(connection);
            connection = takeIdle();
        }
        return connection == null ? open() : connection;
    }

    /** Returns a connection to the pool. Its transaction is rolled back, which releases the server's snapshot and locks. */
    void release(Connection connection) {
        try {
            connection.rollback();
            if (offer(connection)) {
                return;
            }
        } catch (SQLException lost) {
            // Its statement has finished, and the next one opens a new connection.
        }
        discard(connection);
    }

    /** Closes the idle connections. Borrowed ones are closed when they are released. */
    synchronized void close() {
        if (idle != null) {
            idle.forEach(ConnectionPool::discard);
        }
        idle = null;
    }

    private Connection open() throws SQLException {
        Connection connection = server.connect();
        try (Statement statement = connection.createStatement()) {
            for (String sql : server.dialect().setUp()) {
                statement.execute(sql);
            }
            connection.setReadOnly(true);
            connection.setTransactionIsolation(server.dialect().snapshotIsolation());
            connection.setAutoCommit(false);
            return connection;
        } catch (SQLException failure) {
            discard(connection);
            throw failure;
        }
    }

    private synchronized @Nullable Connection takeIdle() {
        return idle == null ? null : idle.poll();
    }

    private synchronized boolean offer(Connection connection) {
        return idle != null && idle.size() < MAX_IDLE && idle.offerFirst(connection);
    }

    private static void discard(Connection connection) {
        try {
            connection.close();
        } catch (SQLException lost) {
            // It is closed either way.
        }
    }
}
