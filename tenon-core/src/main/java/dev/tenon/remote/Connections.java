package dev.tenon.remote;

import dev.tenon.error.Cancellation;
import dev.tenon.error.TenonException;
import java.io.Serializable;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** The connections to one server. Idle ones are kept for the next statement, but not by a copy on another machine. Thread-safe. */
final class Connections implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final int MAX_IDLE = 8;
    private static final int PING_SECONDS = 5;

    private final Server server;

    /** Null once none is to be kept. */
    private transient @Nullable Deque<Connection> idle = new ArrayDeque<>();

    interface Work<T> {
        T on(Link link) throws SQLException;
    }

    Connections(Server server) {
        this.server = server;
    }

    Server server() {
        return server;
    }

    Link borrow(Cancellation stop) throws SQLException {
        stop.check();
        Connection connection = takeIdle();
        while (connection != null && !connection.isValid(PING_SECONDS)) {
            discard(connection);
            connection = takeIdle();
        }
        Link link = new Link(connection == null ? open() : connection, this::keep, stop);
        stop.onCancel(reason -> link.cut());
        return link;
    }

    /** {@code action} completes "Cannot ...". */
    <T> T using(String action, Cancellation stop, Work<T> work) {
        try (Link link = borrow(stop)) {
            return work.on(link);
        } catch (SQLException | RuntimeException failure) {
            throw explain(action, failure, stop);
        }
    }

    /** Drivers throw unchecked exceptions too. A failure after a cancel is only its echo. */
    TenonException explain(String action, Exception failure, Cancellation stop) {
        stop.check();
        return failure instanceof TenonException own ? own : server.failure(action, failure);
    }

    /** Those in use are closed when their statements end. */
    synchronized void close() {
        if (idle != null) {
            idle.forEach(Connections::discard);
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
            // PostgreSQL streams only within a transaction.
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

    private void keep(Connection connection) {
        try {
            // This lets go of the server's snapshot and locks.
            connection.rollback();
            if (offer(connection)) {
                return;
            }
        } catch (SQLException lost) {
            // Its work is done, and the next will get another.
        }
        discard(connection);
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
