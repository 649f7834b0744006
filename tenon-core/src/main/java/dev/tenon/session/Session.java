package dev.tenon.session;

import dev.tenon.bind.context.SessionServices;
import dev.tenon.catalog.Catalog;
import dev.tenon.catalog.QualifiedName;
import dev.tenon.catalog.Relation;
import dev.tenon.catalog.SessionCatalog;
import dev.tenon.catalog.SessionCatalog.Layer;
import dev.tenon.catalog.Table;
import dev.tenon.error.Cancellation;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.explain.DefinitionText;
import dev.tenon.explain.Explanation;
import dev.tenon.io.LocalFileStore;
import dev.tenon.memory.DeepStack;
import dev.tenon.setting.Setting;
import dev.tenon.setting.Settings;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One user's settings, current schema and temporary tables. Thread-safe, and several of its results may be open at once.
 *
 * <p>Outside a transaction, each statement commits by itself. One that fails throws a {@link DatabaseException}, changes nothing, and leaves
 * the session usable.
 *
 * <p>A parameter is null, a {@code Boolean}, a boxed number, a {@code BigInteger}, {@code BigDecimal}, {@code String},
 * {@code Character}, {@code UUID}, {@code Path} or {@code byte[]}, a constant of an enum, or one of {@code java.time}'s dates, times,
 * instants and amounts. A {@code Collection} of those fills {@code IN (?)}, and {@code FROM ?} takes the path of a file.
 */
public final class Session implements AutoCloseable {
    private final Engine engine;
    private final Consumer<Session> onClose;
    private final Transactions transactions;
    private final SessionSequences sequences;
    private final Set<Execution> executions = ConcurrentHashMap.newKeySet();
    private Settings settings = Settings.DEFAULTS;
    private volatile String schema = Catalog.DEFAULT_SCHEMA;
    private volatile boolean schemaDroppedHere;
    private volatile @Nullable Explanation profile;
    private volatile @Nullable Confinement confinement;
    private volatile boolean readOnly;
    private volatile boolean closed;

    Session(Engine engine, Consumer<Session> onClose) {
        this.engine = engine;
        this.onClose = onClose;
        this.transactions = new Transactions(engine.store());
        this.sequences = new SessionSequences(engine.store(), this::isReadOnly);
    }

    /** Runs one statement, with a value for each {@code ?} in it. */
    public Result execute(String sql, @Nullable Object... parameters) {
        return execute(SqlStatement.parse(sql), Arrays.asList(parameters), new StatementControl());
    }

    /** Runs a statement to its end or, if it returns rows, until the first of them are ready. */
    public Result execute(
            SqlStatement statement, List<? extends @Nullable Object> parameters, StatementControl control) {
        return DeepStack.call(statement.length(), () -> run(statement, parameters, control, settings(), Layer.SESSION));
    }

    /**
     * Runs a query, and gives its rows as records. A component takes the column of its name, whatever the case and the
     * underscores: {@code customerId} takes {@code customer_id}. Any other class, such as {@code Long}, takes the only column.
     *
     * <p>The rows stream. Read them to the end, or close the stream.
     */
    public <T> Stream<T> query(Class<T> type, String sql, @Nullable Object... parameters) {
        SqlStatement statement = SqlStatement.parse(sql);
        if (!statement.returnsRows()) {
            throw new DatabaseException(ErrorCode.INVALID_STATEMENT, "This statement gives no rows; call execute");
        }
        Result result = execute(statement, Arrays.asList(parameters), new StatementControl());
        try {
            return result.stream(type);
        } catch (RuntimeException failure) {
            result.close();
            throw Failures.translate(null, failure);
        }
    }

    /**
     * Runs a statement that gives no rows once for each list of parameters, and tells {@code counts} how many rows each run
     * has changed. It stops at the first failure; what ran before that stays. {@code INSERT ... VALUES (?, ...)} loads in bulk.
     */
    public void executeBatch(
            SqlStatement statement,
            List<? extends List<? extends @Nullable Object>> parameters,
            StatementControl control,
            LongConsumer counts) {
        Optional<InsertBatch> bulk = InsertBatch.of(this, statement);
        if (bulk.isPresent()) {
            bulk.get().run(parameters, control, counts);
            return;
        }
        for (List<? extends @Nullable Object> values : parameters) {
            try (Result result = execute(statement, values, control)) {
                counts.accept(result.changedRows());
            }
        }
    }

    /**
     * Makes a temporary table of a copy of the records, with a column for each component, in place of any table that was
     * registered under that name, or is this session's temporary one. All sessions see it, until the database closes.
     */
    public <R extends Record> void registerTable(String name, Class<R> type, Collection<? extends R> records) {
        SqlStatement create =
                SqlStatement.parse("CREATE OR REPLACE TEMP TABLE " + DefinitionText.name(name) + " AS SELECT * FROM ?");
        Failures.translating(null, () -> {
            RecordType<R> recordType = new RecordType<>(type);
            try (RowBuffer rows = new RowBuffer(recordType.fields(records), this)) {
                records.forEach(record -> rows.add(recordType.values(record)));
                return load(create, rows, new StatementControl(), Layer.DATABASE);
            }
        });
        Optional<Relation> hiding = catalog().layer(Layer.SESSION).find(new QualifiedName(schema(), name));
        if (hiding.filter(Table.class::isInstance).isPresent()) {
            execute("DROP TABLE " + DefinitionText.name(name)).close();
        }
    }

    /** Starts to add rows to a table of the current schema. */
    public Appender appender(String table) {
        return appender(schema(), table);
    }

    /** Starts to add rows to a table. */
    public Appender appender(String schemaName, String table) {
        SessionCatalog catalog = catalog();
        Relation relation = Failures.translating(null, () -> catalog.get(new QualifiedName(schemaName, table)));
        if (relation instanceof Table own) {
            return new Appender(this, own, catalog.layerOf(own));
        }
        throw new DatabaseException(
                ErrorCode.INVALID_STATEMENT,
                "\"" + relation.name() + "\" is a view or is attached, so it takes no rows");
    }

    /**
     * Permanently restricts the session to the files within these folders, of which there may be none. It can then neither
     * ATTACH nor DETACH, nor change {@code cluster}, {@code temp_directory} or {@code memory_limit}.
     */
    public synchronized void confineTo(List<Path> folders) {
        confinement = Failures.translating(null, () -> {
            if (confinement != null || settings.runsOnCluster()) {
                throw Confinement.refusal(confinement != null ? "Choosing other folders" : "A cluster");
            }
            List<String> real = folders.stream()
                    .map(folder -> LocalFileStore.realPath(folder.toString()))
                    .toList();
            return new Confinement(real, engine.confinedTo(real));
        });
    }

    /** While it is set, a statement that would write to a table or a file is refused. */
    public void setReadOnly(boolean on) {
        readOnly = on;
    }

    public boolean isClosed() {
        return closed;
    }

    public boolean isReadOnly() {
        return readOnly;
    }

    /** The columns that a statement would return. It does not run. */
    public List<ColumnInfo> describe(SqlStatement statement, List<? extends @Nullable Object> parameters) {
        return DeepStack.call(statement.length(), () -> {
            try (Execution execution = begin(statement, settings())) {
                return execution.guard(() -> ColumnInfo.of(
                        new StatementRunner(this, execution, Layer.SESSION).describe(statement, parameters)));
            }
        });
    }

    /** As {@code SET name = 'value'}. */
    public void set(String name, String value) {
        checkOpen();
        Failures.translating(null, () -> change(name, current -> SettingValues.assign(current, name, value)));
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

    /** The schema in which unqualified names are looked up: {@code main} at first, and after this session drops the chosen one. */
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

    /** The tables and views of all schemas, by schema and name, but for those of attached databases. */
    public List<TableInfo> tables() {
        return catalog().relations().map(TableInfo::new).toList();
    }

    /** The tables and views of one schema or attached database, by name. */
    public List<TableInfo> tables(String schemaName) {
        return Failures.translating(
                null,
                () -> catalog().relations(schemaName).stream()
                        .map(TableInfo::new)
                        .toList());
    }

    /** Stops its statements, rolls back its transaction, drops its temporary tables, and returns once all that is freed. */
    @Override
    public void close() {
        closed = true;
        executions.forEach(execution -> execution.stop(ErrorCode.CLOSED, "The session is closed"));
        executions.forEach(Execution::close);
        transactions.close();
        onClose.accept(this);
    }

    Engine engine() {
        return engine;
    }

    @Nullable
    Confinement confinement() {
        return confinement;
    }

    /**
     * Runs a statement whose one parameter is the buffer's rows. Those cannot leave this JVM, so it uses no cluster. {@code
     * top} is the first layer of the catalog that it sees.
     */
    long load(SqlStatement statement, RowBuffer rows, StatementControl control, Layer top) {
        return rows.drain(table -> run(
                        statement, List.of(table), control, settings().without(Setting.CLUSTER.name()), top)
                .changedRows());
    }

    Transactions transactions() {
        return transactions;
    }

    /**
     * The current schema. One that another session has dropped stays current, or a DELETE meant for it would empty a table of
     * {@code main}.
     */
    String schemaIn(SessionCatalog catalog) {
        String chosen = schema;
        return schemaDroppedHere && !catalog.hasSchema(chosen) ? Catalog.DEFAULT_SCHEMA : chosen;
    }

    /** Records that the session has dropped or detached a schema, though a rollback may bring it back. */
    void noteDropped(String name) {
        if (name.equalsIgnoreCase(schema)) {
            schemaDroppedHere = true;
        }
    }

    /** The current settings. The memory limit is read from the database, since another session may have changed it. */
    synchronized Settings settings() {
        return settings.with(
                Setting.MEMORY_LIMIT.name(), Long.toString(engine.memory().limit()));
    }

    synchronized Settings change(String name, UnaryOperator<Settings> change) {
        if (confinement != null) {
            Confinement.checkSet(name);
        }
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
        schemaDroppedHere = false;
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

    private Result run(
            SqlStatement statement,
            List<? extends @Nullable Object> parameters,
            StatementControl control,
            Settings sessionSettings,
            Layer top) {
        Execution execution = begin(statement, sessionSettings);
        try {
            return execution.guard(() -> {
                execution.attach(control);
                return new StatementRunner(this, execution, top).run(statement, parameters);
            });
        } catch (DatabaseException failure) {
            throw failure.withWarnings(execution.warnings());
        }
    }

    /** Checks after registering, so that a concurrent {@link #close} either sees the execution or is seen here. */
    private Execution begin(SqlStatement statement, Settings sessionSettings) {
        Execution execution = Failures.translating(null, () -> new Execution(this, statement, sessionSettings));
        executions.add(execution);
        if (closed) {
            execution.close();
            checkOpen();
        }
        return execution;
    }

    SessionCatalog catalog() {
        checkOpen();
        return Failures.translating(null, transactions::catalog)
                .withAttached(engine.attachments().schemas(new Cancellation()));
    }

    private void checkOpen() {
        if (closed) {
            throw new DatabaseException(ErrorCode.CLOSED, "The session is closed");
        }
    }

    SessionServices.Sequences sequences() {
        return sequences;
    }
}
