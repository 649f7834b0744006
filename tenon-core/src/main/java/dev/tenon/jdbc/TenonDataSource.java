package dev.tenon.jdbc;

import static java.util.Objects.requireNonNull;

import dev.tenon.error.ErrorCode;
import dev.tenon.session.Database;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * A data source whose connections all share one database, even a temporary one, as a connection pool requires.
 * Thread-safe.
 *
 * <pre>{@code
 * TenonDataSource source = new TenonDataSource("jdbc:tenon:shop?threads=4");
 * }</pre>
 */
public final class TenonDataSource extends SelfWrapper implements DataSource, AutoCloseable {
    private String url;

    /** The database that was passed in, or the temporary one that this data source has opened. */
    private @Nullable Database database;

    private boolean ownsDatabase;
    private boolean closed;
    private volatile @Nullable PrintWriter logWriter;
    private volatile int loginTimeout;

    /** Connects to a temporary database, unless {@link #setUrl} names a folder. */
    public TenonDataSource() {
        this(ConnectionUrl.PREFIX);
    }

    /** Takes the same URLs as {@link TenonDriver}. */
    public TenonDataSource(String url) {
        this.url = url;
    }

    /** Connects to a database that the caller has opened and must close. The URL can then hold only options. */
    public TenonDataSource(Database database) {
        this();
        this.database = database;
    }

    public synchronized String getUrl() {
        return url;
    }

    public synchronized void setUrl(String url) {
        this.url = url;
    }

    @Override
    public synchronized Connection getConnection() throws SQLException {
        if (closed) {
            throw SqlExceptions.of(ErrorCode.CLOSED, "The data source is closed");
        }
        ConnectionUrl target = ConnectionUrl.parse(url, null);
        if (target.hasFolder() && database != null) {
            throw SqlExceptions.invalidArgument(
                    "The data source has a database already, so its URL cannot name a folder");
        } else if (target.hasFolder()) {
            return target.connect();
        } else if (database == null) {
            database = Database.open();
            ownsDatabase = true;
        }
        return target.connect(database, false);
    }

    /** Ignores the user and password: Tenon has no accounts. */
    @Override
    public Connection getConnection(@Nullable String user, @Nullable String password) throws SQLException {
        return getConnection();
    }

    /**
     * Closes the temporary database, if this data source opened one. A database in a folder closes with its last
     * connection.
     */
    @Override
    public synchronized void close() {
        closed = true;
        if (ownsDatabase) {
            requireNonNull(database).close();
        }
    }

    @Override
    public @Nullable PrintWriter getLogWriter() {
        return logWriter;
    }

    /** Stores the writer. The driver logs nothing. */
    @Override
    public void setLogWriter(@Nullable PrintWriter writer) {
        logWriter = writer;
    }

    @Override
    public int getLoginTimeout() {
        return loginTimeout;
    }

    /** Stores the timeout, which has no effect because connecting never waits. */
    @Override
    public void setLoginTimeout(int seconds) {
        loginTimeout = seconds;
    }

    @Override
    public Logger getParentLogger() throws SQLFeatureNotSupportedException {
        throw SqlExceptions.unsupported("getParentLogger");
    }
}
