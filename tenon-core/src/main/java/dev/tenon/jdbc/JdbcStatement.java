package dev.tenon.jdbc;

import static java.util.Objects.requireNonNull;

import dev.tenon.session.ParameterBatch;
import dev.tenon.session.Result;
import dev.tenon.session.Session;
import dev.tenon.session.StatementControl;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Executes SQL text, which may hold several statements, and iterates over their results.
 *
 * <p>Not thread-safe, except for {@link #cancel}. The timeout covers the whole call and the reading of its rows.
 */
class JdbcStatement extends BasicStatement {
    private static final long NO_COUNT = -1;

    private final JdbcConnection connection;
    private final Deque<Result> laterResults = new ArrayDeque<>();

    /** The entries that {@code addBatch} has collected: a row of parameters each, or the SQL text if the statement is not prepared. */
    private volatile @Nullable ParameterBatch batch;

    private volatile StatementControl control = new StatementControl();
    private @Nullable JdbcResultSet resultSet;
    private @Nullable SQLWarning warnings;
    private long updateCount = NO_COUNT;
    private long maxRows;
    private int timeoutSeconds;
    private int fetchSize;
    private boolean closeOnCompletion;
    private volatile boolean closed;

    JdbcStatement(JdbcConnection connection) {
        this.connection = connection;
    }

    @Override
    public boolean execute(String sql) throws SQLException {
        return run(parse(sql));
    }

    @Override
    public ResultSet executeQuery(String sql) throws SQLException {
        return runQuery(parse(sql));
    }

    @Override
    public long executeLargeUpdate(String sql) throws SQLException {
        return runUpdate(parse(sql));
    }

    @Override
    public void addBatch(String sql) throws SQLException {
        // Parsed now to report a syntax error, and again when it runs: the text is smaller than its tree, and can be
        // spilled.
        parse(sql);
        addToBatch(List.of(sql));
    }

    @Override
    public void clearBatch() throws SQLException {
        checkOpen();
        discardBatch();
    }

    @Override
    public long[] executeLargeBatch() throws SQLException {
        begin();
        LongStream.Builder counts = LongStream.builder();
        try {
            ParameterBatch entries = batch;
            if (entries != null) {
                runBatch(entries, counts);
            }
            return counts.build().toArray();
        } catch (SQLException failure) {
            throw new BatchUpdateException(
                    failure.getMessage(),
                    failure.getSQLState(),
                    0,
                    counts.build().toArray(),
                    failure);
        } finally {
            discardBatch();
        }
    }

    @Override
    public @Nullable ResultSet getResultSet() throws SQLException {
        checkOpen();
        return resultSet;
    }

    @Override
    public long getLargeUpdateCount() throws SQLException {
        checkOpen();
        return updateCount;
    }

    @Override
    public boolean getMoreResults() throws SQLException {
        checkOpen();
        closeCurrentResult();
        Result next = laterResults.poll();
        if (next != null && next.returnsRows()) {
            resultSet = new JdbcResultSet(this, next, maxRows, fetchSize);
        } else if (next != null) {
            updateCount = next.changedRows();
        }
        return resultSet != null;
    }

    @Override
    public @Nullable SQLWarning getWarnings() throws SQLException {
        checkOpen();
        return warnings;
    }

    @Override
    public void clearWarnings() throws SQLException {
        checkOpen();
        warnings = null;
    }

    @Override
    public void cancel() throws SQLException {
        checkOpen();
        control.cancel();
    }

    @Override
    public int getQueryTimeout() throws SQLException {
        checkOpen();
        return timeoutSeconds;
    }

    @Override
    public void setQueryTimeout(int seconds) throws SQLException {
        checkOpen();
        SqlExceptions.requireNotNegative(seconds, "A timeout");
        timeoutSeconds = seconds;
    }

    @Override
    public long getLargeMaxRows() throws SQLException {
        checkOpen();
        return maxRows;
    }

    @Override
    public void setLargeMaxRows(long rows) throws SQLException {
        checkOpen();
        maxRows = SqlExceptions.requireNotNegative(rows, "The maximum of rows");
    }

    @Override
    public int getFetchSize() throws SQLException {
        checkOpen();
        return fetchSize;
    }

    /** Ignored: rows always stream. */
    @Override
    public void setFetchSize(int rows) throws SQLException {
        checkOpen();
        SqlExceptions.requireNotNegative(rows, "A fetch size");
        fetchSize = rows;
    }

    @Override
    public Connection getConnection() throws SQLException {
        checkOpen();
        return connection;
    }

    @Override
    public void closeOnCompletion() throws SQLException {
        checkOpen();
        closeOnCompletion = true;
    }

    @Override
    public boolean isCloseOnCompletion() throws SQLException {
        checkOpen();
        return closeOnCompletion;
    }

    @Override
    public boolean isClosed() {
        return closed || connection.isClosed();
    }

    @Override
    public void close() {
        closed = true;
        control.cancel();
        closeResults();
        discardBatch();
    }

    SqlScript parse(String sql) throws SQLException {
        checkOpen();
        return SqlScript.parse(sql);
    }

    final Session session() throws SQLException {
        checkOpen();
        return connection.session();
    }

    final boolean run(SqlScript script) throws SQLException {
        begin();
        laterResults.addAll(resultsOf(script));
        return getMoreResults();
    }

    /** Runs a script that holds exactly one query, and returns that query's rows. */
    final ResultSet runQuery(SqlScript script) throws SQLException {
        if (script.queryCount() != 1) {
            throw SqlExceptions.sequenceError("executeQuery takes one statement that returns rows, and this SQL has "
                    + script.queryCount() + "; call execute");
        }
        boolean found = run(script);
        while (!found) {
            found = getMoreResults();
        }
        return requireNonNull(resultSet);
    }

    final long runUpdate(SqlScript script) throws SQLException {
        begin();
        updateCount = countChanges(script);
        return updateCount;
    }

    final void addToBatch(List<@Nullable Object> entry) throws SQLException {
        ParameterBatch entries = batch == null ? startBatch() : batch;
        SqlExceptions.translating(() -> entries.add(entry));
    }

    /** Runs the entries in order, and reports the update count of each. */
    void runBatch(ParameterBatch entries, LongConsumer counts) throws SQLException {
        for (int index = 0; index < entries.size(); index++) {
            counts.accept(
                    countChanges(parse(String.valueOf(entry(entries, index).get(0)))));
        }
    }

    static List<@Nullable Object> entry(ParameterBatch entries, int index) throws SQLException {
        return SqlExceptions.translating(() -> entries.get(index));
    }

    /** The cancellation and timeout of the current execution. */
    final StatementControl control() {
        return control;
    }

    /**
     * Implements {@link #closeOnCompletion}. A result set that this statement closes itself is no longer current, and
     * so is ignored.
     */
    final void resultClosed(JdbcResultSet which) {
        if (closeOnCompletion
                && which.equals(resultSet)
                && laterResults.stream().noneMatch(Result::returnsRows)) {
            close();
        }
    }

    final void checkOpen() throws SQLException {
        connection.checkOpen();
        if (closed) {
            throw SqlExceptions.sequenceError("The statement is closed");
        }
    }

    final long countChanges(SqlScript script) throws SQLException {
        if (script.queryCount() > 0) {
            throw SqlExceptions.sequenceError("This SQL returns rows; call executeQuery or execute");
        }
        return resultsOf(script).stream().mapToLong(Result::changedRows).sum();
    }

    private List<Result> resultsOf(SqlScript script) throws SQLException {
        List<Result> results = script.run(session(), control);
        results.stream()
                .flatMap(result -> result.warnings().stream())
                .map(SqlExceptions::warning)
                .forEach(this::addWarning);
        return results;
    }

    private void addWarning(SQLWarning warning) {
        if (warnings == null) {
            warnings = warning;
        } else {
            warnings.setNextWarning(warning);
        }
    }

    private void begin() throws SQLException {
        clearWarnings();
        closeResults();
        control =
                timeoutSeconds == 0 ? new StatementControl() : new StatementControl(Duration.ofSeconds(timeoutSeconds));
    }

    private ParameterBatch startBatch() throws SQLException {
        ParameterBatch entries = new ParameterBatch(session());
        batch = entries;
        connection.batchStarted(this);
        return entries;
    }

    final void discardBatch() {
        ParameterBatch entries = batch;
        batch = null;
        if (entries != null) {
            connection.batchEnded(this);
            entries.close();
        }
    }

    private void closeResults() {
        closeCurrentResult();
        laterResults.forEach(Result::close);
        laterResults.clear();
    }

    private void closeCurrentResult() {
        JdbcResultSet current = resultSet;
        resultSet = null;
        updateCount = NO_COUNT;
        if (current != null) {
            current.close();
        }
    }
}
