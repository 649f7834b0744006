package dev.tenon.session;

import static java.util.Objects.requireNonNullElse;

import dev.tenon.error.ErrorCode;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Tables, a memory budget and threads, which all its sessions share. Thread-safe. */
public final class Database implements AutoCloseable {
    /** Classes that were not loaded from the jar have no manifest to say more. */
    private static final String UNPACKAGED_VERSION = "0.0-unpackaged";

    private final Engine engine;
    private final Set<Session> sessions = ConcurrentHashMap.newKeySet();
    private boolean closed;

    Database(Engine engine) {
        this.engine = engine;
    }

    /** Opens an empty database, whose tables live until it closes. */
    public static Database open() {
        return new Database(Engine.temporary());
    }

    /**
     * Opens the database that is kept in a folder, which is made if need be. All who open one folder in a JVM share its
     * memory and threads, until the last of them closes it.
     */
    public static Database open(Path folder) {
        return new Database(Failures.translating(null, () -> Engine.inFolder(folder.toString())));
    }

    /** Tenon's version, such as {@code 0.1.0}. */
    public static String version() {
        return requireNonNullElse(Database.class.getPackage().getImplementationVersion(), UNPACKAGED_VERSION);
    }

    public synchronized Session openSession() {
        if (closed) {
            throw new DatabaseException(ErrorCode.CLOSED, "The database is closed");
        }
        Session session = new Session(engine, sessions::remove);
        sessions.add(session);
        return session;
    }

    /** The bytes of {@code memory_limit} that tables and running statements hold now. */
    public long reservedBytes() {
        return engine.memory().reservedBytes();
    }

    /** Closes every session, which rolls back its transaction; drops the temporary tables, and ends the threads. */
    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            sessions.forEach(Session::close);
            engine.release();
        }
    }
}
