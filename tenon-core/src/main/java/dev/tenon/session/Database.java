package dev.tenon.session;

import static java.util.Objects.requireNonNullElse;

import dev.tenon.backend.Backend;
import dev.tenon.catalog.Catalog;
import dev.tenon.error.ErrorCode;
import dev.tenon.execute.LocalBackend;
import dev.tenon.format.FileTables;
import dev.tenon.io.TemporaryDirectory;
import dev.tenon.io.TemporaryFiles;
import dev.tenon.memory.MemoryBudget;
import dev.tenon.setting.Setting;
import dev.tenon.setting.Settings;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** Tables in memory, a memory budget and threads, which all its sessions share. Thread-safe. */
public final class Database implements AutoCloseable {
    /** Classes that were not loaded from the jar have no manifest to say more. */
    private static final String UNPACKAGED_VERSION = "0.0-unpackaged";

    private final Catalog catalog = new Catalog();
    private final MemoryBudget memory;
    private final Function<Path, TemporaryFiles> temporaryFiles;
    private final FileTables files = new FileTables();
    private final Backend backend = new LocalBackend();
    /** Starts its thread only when a statement has a timeout. */
    private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1, Database::timerThread);

    private final Set<Session> sessions = ConcurrentHashMap.newKeySet();
    private boolean closed;

    /** Tests pass a budget and files that fail on demand. */
    Database(MemoryBudget memory, Function<Path, TemporaryFiles> temporaryFiles) {
        this.memory = memory;
        this.temporaryFiles = temporaryFiles;
        timer.setRemoveOnCancelPolicy(true);
        removeLeftovers(Settings.DEFAULTS);
    }

    /** Opens an empty database, whose tables live until it closes. */
    public static Database open() {
        return new Database(new MemoryBudget(Settings.DEFAULTS.get(Setting.MEMORY_LIMIT)), TemporaryDirectory::new);
    }

    /** Tenon's version, such as {@code 0.1.0}. */
    public static String version() {
        return requireNonNullElse(Database.class.getPackage().getImplementationVersion(), UNPACKAGED_VERSION);
    }

    public synchronized Session openSession() {
        if (closed) {
            throw new DatabaseException(ErrorCode.CLOSED, "The database is closed");
        }
        Session session = new Session(this);
        sessions.add(session);
        return session;
    }

    /** The bytes of {@code memory_limit} that tables and running statements hold now. */
    public long reservedBytes() {
        return memory.reservedBytes();
    }

    /** Closes every session, drops every table and ends the threads. */
    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            sessions.forEach(Session::close);
            backend.close();
            timer.shutdownNow();
            catalog.clear();
        }
    }

    /** Removes the spill files that killed processes left where these settings spill. */
    static void removeLeftovers(Settings settings) {
        new TemporaryDirectory(Path.of(settings.get(Setting.TEMP_DIRECTORY))).removeLeftovers();
    }

    Catalog catalog() {
        return catalog;
    }

    MemoryBudget memory() {
        return memory;
    }

    TemporaryFiles temporaryFiles(Settings settings) {
        return temporaryFiles.apply(Path.of(settings.get(Setting.TEMP_DIRECTORY)));
    }

    FileTables files() {
        return files;
    }

    Backend backend() {
        return backend;
    }

    Future<?> schedule(Runnable action, long delayNanos) {
        return timer.schedule(action, delayNanos, TimeUnit.NANOSECONDS);
    }

    void forget(Session session) {
        sessions.remove(session);
    }

    private static Thread timerThread(Runnable work) {
        Thread thread = new Thread(work, "tenon-timeouts");
        thread.setDaemon(true);
        return thread;
    }
}
