package dev.tenon.session;

import dev.tenon.catalog.Catalog;
import dev.tenon.error.ErrorCode;
import dev.tenon.setting.Setting;
import dev.tenon.setting.Settings;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One user's settings and current schema. Thread-safe, and several of its results may be open at once.
 *
 * <p>Each statement commits by itself. One that fails throws a {@link DatabaseException}, changes nothing, and leaves
 * the session usable.
 *
 * <p>A parameter is null, a {@code Boolean}, a boxed number, a {@code BigInteger}, {@code BigDecimal}, {@code String},
 * {@code Character}, {@code UUID} or {@code byte[]}, or one of {@code java.time}'s dates, times, instants and amounts.
 */
public final class Session implements AutoCloseable {
    private final Database database;
    private final Set<Execution> executions = ConcurrentHashMap.newKeySet();
    private Settings settings = Settings.DEFAULTS;
    private volatile String schema = Catalog.DEFAULT_SCHEMA;
    private volatile boolean closed;

    Session(Database database) {
        this.database = database;
    }

    /** Runs one statement, with a value for each {@code ?} in it. */
    public Result execute(String sql, @Nullable Object... parameters) {
        return execute(SqlStatement.parse(sql), Arrays.asList(parameters), new StatementControl());
    }

    /** Runs a statement to its end or, if it returns rows, until the first of them are ready. */
    public Result execute(
            SqlStatement statement, List<? extends @Nullable Object> parameters, StatementControl control) {
        Execution execution = begin(statement);
        return execution.guard(() -> {
            execution.obey(control);
            return new StatementRunner(this, execution).run(statement, parameters);
        });
    }

    /** The columns that a statement would return. It does not run. */
    public List<ColumnInfo> describe(SqlStatement statement, List<? extends @Nullable Object> parameters) {
        try (Execution execution = begin(statement)) {
            return execution.guard(
                    () -> ColumnInfo.of(new StatementRunner(this, execution).describe(statement, parameters)));
        }
    }

    /** As {@code SET name = 'value'}. */
    public void set(String name, String value) {
        checkOpen();
        Failures.translating(null, () -> change(name, current -> current.with(name, value)));
    }

    /** The schema in which unqualified names are looked up: {@code main} at first, and after the chosen one is dropped. */
    public String schema() {
        String chosen = schema;
        return database.catalog().hasSchema(chosen) ? chosen : Catalog.DEFAULT_SCHEMA;
    }

    /** As {@code USE name}. */
    public void use(String name) {
        checkOpen();
        Failures.translating(null, () -> changeSchema(name));
    }

    /** The names of all schemas, in order. */
    public List<String> schemas() {
        checkOpen();
        return database.catalog().schemas();
    }

    /** The tables and views of all schemas, by schema and name. */
    public List<TableInfo> tables() {
        checkOpen();
        Catalog catalog = database.catalog();
        synchronized (catalog) {
            return catalog.schemas().stream()
                    .flatMap(name -> catalog.relations(name).stream().map(relation -> new TableInfo(name, relation)))
                    .toList();
        }
    }

    /** Stops its statements, and returns once they have freed what they hold. */
    @Override
    public void close() {
        closed = true;
        executions.forEach(execution -> execution.stop(ErrorCode.CLOSED, "The session is closed"));
        executions.forEach(Execution::close);
        database.forget(this);
    }

    Database database() {
        return database;
    }

    /** The memory limit belongs to the database, so another session may have changed it. */
    synchronized Settings settings() {
        return settings.with(
                Setting.MEMORY_LIMIT.name(), Long.toString(database.memory().limit()));
    }

    synchronized Settings change(String name, UnaryOperator<Settings> change) {
        settings = change.apply(settings);
        if (name.equalsIgnoreCase(Setting.MEMORY_LIMIT.name())) {
            database.memory().setLimit(settings.get(Setting.MEMORY_LIMIT));
        } else if (name.equalsIgnoreCase(Setting.TEMP_DIRECTORY.name())) {
            Database.removeLeftovers(settings);
        }
        return settings;
    }

    String changeSchema(String name) {
        schema = database.catalog().schemaNamed(name);
        return schema;
    }

    void forget(Execution execution) {
        executions.remove(execution);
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

    private void checkOpen() {
        if (closed) {
            throw new DatabaseException(ErrorCode.CLOSED, "The session is closed");
        }
    }
}
