package dev.tenon.remote;

import static java.util.Objects.requireNonNull;

import dev.tenon.error.Cancellation;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A connection that one piece of work has borrowed. A cancel, from any thread, cuts it, and so ends a call that is waiting. */
final class Link implements AutoCloseable {
    private static final int FETCH_ROWS = 2048;

    /** How long the server gets to hear of a cancel before the socket is closed. */
    private static final long CANCEL_MILLIS = 1000;

    private final Connection connection;
    private final Consumer<Connection> pool;
    private final AtomicBoolean over = new AtomicBoolean();
    private final Cancellation stop;

    /** One whose rows have not all been read. */
    private volatile @Nullable PreparedStatement running;

    interface RowReader {
        void read(ResultSet row) throws SQLException;
    }

    Link(Connection connection, Consumer<Connection> pool, Cancellation stop) {
        this.connection = connection;
        this.pool = pool;
        this.stop = stop;
    }

    Connection connection() {
        return connection;
    }

    /** Starts a query, whose rows stream. Call {@link #finish} after the last. */
    ResultSet query(String sql, List<?> parameters) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        running = statement;
        // MySQL's own driver streams only when it is asked in this way.
        statement.setFetchSize(
                connection.getClass().getName().startsWith("com.mysql.") ? Integer.MIN_VALUE : FETCH_ROWS);
        for (int index = 0; index < parameters.size(); index++) {
            statement.setObject(index + 1, parameters.get(index));
        }
        stop.check();
        return statement.executeQuery();
    }

    void finish() throws SQLException {
        requireNonNull(running).close();
        running = null;
    }

    void forEachRow(String sql, List<?> parameters, RowReader reader) throws SQLException {
        ResultSet rows = query(sql, parameters);
        while (rows.next()) {
            reader.read(rows);
        }
        finish();
    }

    /** It waits for nothing, since the caller may be the thread that cancels a whole statement. */
    void cut() {
        if (over.compareAndSet(false, true)) {
            inBackground(() -> {
                PreparedStatement statement = running;
                if (statement != null) {
                    inBackground(statement::cancel).join(CANCEL_MILLIS);
                }
                try (connection) {
                    connection.abort(Runnable::run);
                }
            });
        }
    }

    /** A connection in the middle of a result is given up: some drivers would first read all the rest. */
    @Override
    public void close() {
        if (running != null) {
            cut();
        } else if (over.compareAndSet(false, true)) {
            pool.accept(connection);
        }
    }

    private interface Farewell {
        void run() throws SQLException, InterruptedException;
    }

    private static Thread inBackground(Farewell work) {
        Thread thread = new Thread(
                () -> {
                    try {
                        work.run();
                    } catch (SQLException | InterruptedException | RuntimeException gone) {
                        // The connection is of no more use either way.
                    }
                },
                "tenon-disconnect");
        thread.setDaemon(true);
        thread.start();
        return thread;
    }
}
