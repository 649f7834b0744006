package dev.tenon.session;

import static java.util.Objects.requireNonNullElse;

import dev.tenon.error.ErrorCode;
import dev.tenon.function.UserFunction;
import java.lang.module.ModuleDescriptor;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A database: the tables, memory budget and worker threads that its sessions share. Thread-safe. */
public final class Database implements AutoCloseable {
    /** The version when the classes were not loaded from the jar, and so have no manifest. */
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
        return Optional.ofNullable(Database.class.getModule().getDescriptor())
                .filter(module -> module.name().equals("dev.tenon"))
                .flatMap(ModuleDescriptor::rawVersion)
                .orElseGet(() ->
                        requireNonNullElse(Database.class.getPackage().getImplementationVersion(), UNPACKAGED_VERSION));
    }

    public synchronized Session openSession() {
        if (closed) {
            throw new DatabaseException(ErrorCode.CLOSED, "The database is closed");
        }
        Session session = new Session(engine, sessions::remove);
        sessions.add(session);
        return session;
    }

    /**
     * Makes a lambda a SQL function for all sessions, in place of any that was registered under that name.
     *
     * <p>The classes are those that parameters have; a {@code BigDecimal} is a {@code DECIMAL(38, 18)}. A NULL argument gives
     * NULL without a call. The lambda must be thread-safe, and give equal results for equal arguments: it may be called
     * for a row more than once, or not at all. It cannot run on a cluster.
     */
    public <A, R> void registerFunction(
            String name, Class<A> argument, Class<R> result, Function<? super A, ? extends @Nullable R> function) {
        registerFunction(name, List.of(argument), result, values -> function.apply(argument(values, 0, argument)));
    }

    /** As {@link #registerFunction(String, Class, Class, Function)}, for two arguments. */
    public <A, B, R> void registerFunction(
            String name,
            Class<A> first,
            Class<B> second,
            Class<R> result,
            BiFunction<? super A, ? super B, ? extends @Nullable R> function) {
        registerFunction(
                name,
                List.of(first, second),
                result,
                values -> function.apply(argument(values, 0, first), argument(values, 1, second)));
    }

    /** As {@link #registerFunction(String, Class, Class, Function)}, for any number of arguments. */
    public <R> void registerFunction(
            String name,
            List<Class<?>> arguments,
            Class<R> result,
            Function<List<Object>, ? extends @Nullable R> function) {
        UserFunction made = Failures.translating(null, () -> UserFunctions.of(name, arguments, result, function));
        engine.register(made);
    }

    /** The bytes of {@code memory_limit} that tables and running statements hold now. */
    public long reservedBytes() {
        return engine.memory().reservedBytes();
    }

    /** Closes every session, which rolls back its transaction; drops the tables that are not stored, and ends the threads. */
    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            sessions.forEach(Session::close);
            engine.release();
        }
    }

    private static <A> A argument(List<Object> values, int index, Class<A> type) {
        return JavaConversions.boxed(type).cast(values.get(index));
    }
}
