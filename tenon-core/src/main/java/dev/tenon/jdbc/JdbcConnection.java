package dev.tenon.jdbc;

import dev.tenon.error.ErrorCode;
import dev.tenon.session.Database;
import dev.tenon.session.DatabaseException;
import dev.tenon.session.Session;
import dev.tenon.session.StatementControl;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;

/**
 * A JDBC connection over one {@link Session}. {@link #unwrap} returns the session or its {@link Database}. Closing the
 * connection also closes the database, unless a {@link TenonDataSource} or the program owns that.
 */
final class JdbcConnection extends BasicConnection {
    private final String url;
    private final Database database;
    private final Session session;
    private final boolean ownsDatabase;

    /** The statements that have a pending batch, whose reserved memory must not outlive the connection. */
    private final Set<JdbcStatement> batching = ConcurrentHashMap.newKeySet();

    private volatile boolean closed;

    JdbcConnection(String url, Database database, Session session, boolean ownsDatabase) {
        this.ownsDatabase = ownsDatabase;
        this.url = url;
        this.database = database;
        this.session = session;
    }

    Session session() throws SQLException {
        checkOpen();
        return session;
    }

    void batchStarted(JdbcStatement statement) {
        batching.add(statement);
    }

    void batchEnded(JdbcStatement statement) {
        batching.remove(statement);
    }

    void checkOpen() throws SQLException {
        if (closed) {
            throw SqlExceptions.of(ErrorCode.CLOSED, "The connection is closed");
        }
    }

    @Override
    public Statement createStatement() throws SQLException {
        checkOpen();
        return new JdbcStatement(this);
    }

    @Override
    public Statement createStatement(int type, int concurrency) throws SQLException {
        return createStatement(type, concurrency, getHoldability());
    }

    @Override
    public Statement createStatement(int type, int concurrency, int holdability) throws SQLException {
        checkResultKind(type, concurrency, holdability);
        return createStatement();
    }

    @Override
    public PreparedStatement prepareStatement(String sql) throws SQLException {
        checkOpen();
        return new JdbcPreparedStatement(this, SqlScript.parse(sql));
    }

    @Override
    public PreparedStatement prepareStatement(String sql, int generatedKeys) throws SQLException {
        SqlExceptions.requireSupported(generatedKeys == Statement.NO_GENERATED_KEYS, "Returning generated keys");
        return prepareStatement(sql);
    }

    @Override
    public PreparedStatement prepareStatement(String sql, int type, int concurrency) throws SQLException {
        return prepareStatement(sql, type, concurrency, getHoldability());
    }

    @Override
    public PreparedStatement prepareStatement(String sql, int type, int concurrency, int holdability)
            throws SQLException {
        checkResultKind(type, concurrency, holdability);
        return prepareStatement(sql);
    }

    @Override
    public boolean getAutoCommit() throws SQLException {
        return session().autoCommit();
    }

    @Override
    public void setAutoCommit(boolean autoCommit) throws SQLException {
        try {
            session().setAutoCommit(autoCommit);
        } catch (DatabaseException failure) {
            throw SqlExceptions.of(failure);
        }
    }

    @Override
    public void commit() throws SQLException {
        SqlScript.parse("COMMIT").run(session(), new StatementControl());
    }

    @Override
    public void rollback() throws SQLException {
        SqlScript.parse("ROLLBACK").run(session(), new StatementControl());
    }

    @Override
    public DatabaseMetaData getMetaData() throws SQLException {
        checkOpen();
        return new JdbcDatabaseMetaData(this, url);
    }

    @Override
    public String getSchema() throws SQLException {
        return SqlExceptions.translating(session()::schema);
    }

    @Override
    public void setSchema(String schema) throws SQLException {
        try {
            session().use(schema);
        } catch (DatabaseException failure) {
            throw SqlExceptions.of(failure);
        }
    }

    @Override
    public boolean isValid(int seconds) throws SQLException {
        SqlExceptions.requireNotNegative(seconds, "A timeout");
        return !isClosed();
    }

    @Override
    public boolean isClosed() {
        return closed || session.isClosed();
    }

    @Override
    public boolean isReadOnly() throws SQLException {
        return session().isReadOnly();
    }

    @Override
    public void setReadOnly(boolean readOnly) throws SQLException {
        session().setReadOnly(readOnly);
    }

    @Override
    public void close() {
        closed = true;
        session.close();
        batching.forEach(JdbcStatement::discardBatch);
        if (ownsDatabase) {
            database.close();
        }
    }

    @Override
    public void abort(Executor executor) {
        closed = true;
        executor.execute(this::close);
    }

    @Override
    public <T> T unwrap(Class<T> type) throws SQLException {
        if (type == Session.class || type == Database.class) {
            return type.cast(type == Session.class ? session : database);
        }
        return super.unwrap(type);
    }

    @Override
    public boolean isWrapperFor(Class<?> type) {
        return type == Session.class || type == Database.class || super.isWrapperFor(type);
    }

    private void checkResultKind(int type, int concurrency, int holdability) throws SQLException {
        SqlExceptions.requireSupported(type == ResultSet.TYPE_FORWARD_ONLY, "A scrollable result");
        SqlExceptions.requireSupported(concurrency == ResultSet.CONCUR_READ_ONLY, "An updatable result");
        SqlExceptions.requireSupported(holdability == getHoldability(), "Closing results at commit");
    }
}
