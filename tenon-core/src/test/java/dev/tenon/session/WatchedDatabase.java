package dev.tenon.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.io.FileStore;
import dev.tenon.memory.MemoryBudget;
import dev.tenon.storage.Store;
import dev.tenon.testing.AnalyzedOperator;
import dev.tenon.testing.Sql;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** A database whose reservations and spill writes can be made to fail, with one session on it. */
final class WatchedDatabase implements AutoCloseable {
    /** Turns a deadlock into a failure. No test comes near it. */
    private static final Duration HANG = Duration.ofMinutes(2);

    final Tripwire reservations = new Tripwire();
    final WatchedDisk disk = new WatchedDisk();
    private final Database database;
    private final Session session;
    private volatile StatementControl latest = new StatementControl();
    private volatile boolean cancelsWhenTripped;

    /** A temporary database. */
    WatchedDatabase() {
        this(Store::new);
    }

    WatchedDatabase(FileStore files, Path folder) {
        this(budget -> new Store(budget, files, folder.toString()));
    }

    private WatchedDatabase(Function<MemoryBudget, Store> stores) {
        database = new Database(new Engine(stores.apply(new MemoryBudget(1L << 30, this::admits)), disk::in));
        session = database.openSession();
    }

    /** Makes the chosen reservation succeed, and cancel its statement. */
    void cancelAtReservation(long reservation) {
        cancelsWhenTripped = true;
        reservations.tripAt(reservation);
    }

    void cancel() {
        latest.cancel();
    }

    /** Each assignment is {@code name=value}. */
    void set(String... assignments) {
        Stream.of(assignments).forEach(assignment -> run("SET " + assignment));
    }

    /** Runs a statement to its end, and gives its rows as text. */
    List<String> run(String sql) {
        return Sql.rows(start(sql));
    }

    Result start(String sql) {
        latest = new StatementControl(HANG);
        return session.execute(SqlStatement.parse(sql), List.of(), latest);
    }

    /** Any thread may call this. */
    List<String> runInNewSession(String sql) {
        try (Session other = database.openSession()) {
            other.set("threads", "2");
            return Sql.rows(other.execute(SqlStatement.parse(sql), List.of(), new StatementControl(HANG)));
        }
    }

    /** The operators of EXPLAIN ANALYZE, from the top. */
    List<AnalyzedOperator> analyze(String query) {
        return AnalyzedOperator.parse(
                run("EXPLAIN ANALYZE FORMAT=JSON " + query).get(0));
    }

    Database database() {
        return database;
    }

    void assertNothingIsHeld(String after) {
        assertThat(database.reservedBytes())
                .as("bytes reserved after %s", after)
                .isZero();
        assertThat(disk.openFiles()).as("spill files after %s", after).isZero();
    }

    @Override
    public void close() {
        database.close();
    }

    private boolean admits() {
        boolean tripped = reservations.trips();
        if (tripped && cancelsWhenTripped) {
            cancel();
            return true;
        }
        return !tripped;
    }
}
