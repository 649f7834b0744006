package dev.tenon.session;

import dev.tenon.catalog.Catalog;
import dev.tenon.catalog.View;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.explain.Explanation;
import dev.tenon.memory.DeepStack;
import dev.tenon.setting.Setting;
import dev.tenon.setting.Settings;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One user's settings and current schema. Thread-safe, and several of its results may be open at once.
 *
 * <p>Outside a transaction, each statement commits by itself. One that fails throws a {@link DatabaseException}, changes nothing, and leaves
 * the session usable.
 *
 * <p>A parameter is null, a {@code Boolean}, a boxed number, a {@code BigInteger}, {@code BigDecimal}, {@code String},
 * {@code Character}, {@code UUID} or {@code byte[]}, or one of {@code java.time}'s dates, times, instants and amounts.
 */
public final class Session implements AutoCloseable {
    private final Engine engine;
    private final Consumer<Session> onClose;
    private final Transactions transactions;
    private final Set<Execution> executions = ConcurrentHashMap.newKeySet();
    private Settings settings = Settings.DEFAULTS;
    private volatile String schema = Catalog.DEFAULT_SCHEMA;
    private volatile @Nullable Explanation profile;
    private volatile boolean closed;

    Session(Engine engine, Consumer<Session> onClose) {
        this.engine = engine;
        this.onClose = onClose;
        this.transactions = new Transactions(engine.store());
    }

    /** Runs one statement, with a value for each {@code ?} in it. */
    public Result execute(String sql, @Nullable Object... parameters) {
        return execute(SqlStatement.parse(sql), Arrays.asList(parameters), new StatementControl());
    }

    /** Runs a statement to its end or, if it returns rows, until the first of them are ready. */
    public Result execute(
            SqlStatement statement, List<? extends @Nullable Object> parameters, StatementControl control) {
        return DeepStack.call(charactersBehind(statement), () -> run(statement, parameters, control));
    }

    /** The columns that a statement would return. It does not run. */
    public List<ColumnInfo> describe(SqlStatement statement, List<? extends @Nullable Object> parameters) {
        return DeepStack.call(charactersBehind(statement), () -> {
            try (Execution execution = begin(statement)) {
                return execution.guard(
                        () -> ColumnInfo.of(new StatementRunner(this, execution).describe(statement, parameters)));
            }
        });
    }

    /** As {@code SET name = 'value'}. */
    public void set(String name, String value) {
        checkOpen();
        Failures.translating(null, () -> change(name, current -> current.with(name, value)));
    }

    /** Whether a statement outside BEGIN and COMMIT commits by itself, as at first, or starts a transaction. */
    public boolean autoCommit() {
        return transactions.autoCommit();
    }

    /** Turning it on commits the open transaction. */
    public void setAutoCommit(boolean on) {
        checkOpen();
        Failures.translating(null, () -> {
            transactions.setAutoCommit(on);
            return on;
        });
    }

    public boolean inTransaction() {
        return transactions.isOpen();
    }

    /** The schema in which unqualified names are looked up: {@code main} at first, and after the chosen one is dropped. */
    public String schema() {
        return schemaIn(catalog());
    }

    /** As {@code USE name}. */
    public void use(String name) {
        changeSchema(Failures.translating(null, () -> catalog().schemaNamed(name)));
    }

    /** The names of all schemas, in order. */
    public List<String> schemas() {
        return catalog().schemas();
    }

    /** The tables and views of all schemas, by schema and name. */
    public List<TableInfo> tables() {
        return catalog().relations().map(TableInfo::new).toList();
    }

    /** Stops its statements, rolls back its transaction, and returns once they have freed what they hold. */
    @Override
    public void close() {
        closed = true;
        executions.forEach(execution -> execution.stop(ErrorCode.CLOSED, "The session is closed"));
        executions.forEach(Execution::close);
        transactions.end(false);
        onClose.accept(this);
    }

    Engine engine() {
        return engine;
    }

    Transactions transactions() {
        return transactions;
    }

    String schemaIn(Catalog catalog) {
        String chosen = schema;
        return catalog.hasSchema(chosen) ? chosen : Catalog.DEFAULT_SCHEMA;
    }

    /** The memory limit belongs to the database, so another session may have changed it. */
    synchronized Settings settings() {
        return settings.with(
                Setting.MEMORY_LIMIT.name(), Long.toString(engine.memory().limit()));
    }

    synchronized Settings change(String name, UnaryOperator<Settings> change) {
        settings = change.apply(settings);
        if (name.equalsIgnoreCase(Setting.MEMORY_LIMIT.name())) {
            engine.memory().setLimit(settings.get(Setting.MEMORY_LIMIT));
        } else if (name.equalsIgnoreCase(Setting.TEMP_DIRECTORY.name())) {
            Engine.removeLeftovers(settings);
        }
        return settings;
    }

    void changeSchema(String name) {
        schema = name;
    }

    void keepProfile(Explanation latest) {
        profile = latest;
    }

    Explanation profile() {
        Explanation latest = profile;
        if (latest == null) {
            throw new TenonException(
                    ErrorCode.UNKNOWN_OBJECT,
                    "There is no profile to show; SET enable_profile = true, then run a query");
        }
        return latest;
    }

    void forget(Execution execution) {
        executions.remove(execution);
    }

    private Result run(SqlStatement statement, List<? extends @Nullable Object> parameters, StatementControl control) {
        Execution execution = begin(statement);
        try {
            return execution.guard(() -> {
                execution.obey(control);
                return new StatementRunner(this, execution).run(statement, parameters);
            });
        } catch (DatabaseException failure) {
            throw failure.withWarnings(execution.warnings());
        }
    }

    /** Of its own text, and of all the views that it might read. */
    private long charactersBehind(SqlStatement statement) {
        return statement.length()
                + catalog()
                        .relations()
                        .mapToLong(relation ->
                                relation instanceof View view ? view.sql().length() : 0)
                        .sum();
    }

    /** Checks after registering, so that a concurrent {@link #close} either sees the execution or is seen here. */
    private Execution begin(SqlStatement statement) {
        Execution execution = new Execution(this, statement);
        executions.add(execution);
        if (closed) {
            execution.close();
            checkOpen();
        }
        return execution;
    }

    private Catalog catalog() {
        checkOpen();
        return Failures.translating(null, transactions::catalog);
    }

    private void checkOpen() {
        if (closed) {
            throw new DatabaseException(ErrorCode.CLOSED, "The session is closed");
        }
    }
}
