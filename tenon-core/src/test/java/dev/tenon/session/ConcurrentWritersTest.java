package dev.tenon.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tenon.io.LocalFileStore;
import dev.tenon.testing.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Sessions of one database that write at the same time. {@link SerializabilityTest} tries random interleavings. */
class ConcurrentWritersTest {
    private static final String GROUPED =
            " (n INT) DISTRIBUTED BY HASH(n) BUCKETS %d PROPERTIES ('colocate_with' = '%s')";

    @TempDir
    Path folder;

    private WatchedDatabase database;
    private Session one;
    private Session other;

    @BeforeEach
    void open() {
        database = new WatchedDatabase(new LocalFileStore(false), folder);
        one = database.database().openSession();
        other = database.database().openSession();
        Sql.run(
                one,
                "CREATE TABLE a AS SELECT 1 AS n; CREATE TABLE b AS FROM a; CREATE VIEW v AS FROM a; CREATE SCHEMA s");
    }

    @AfterEach
    void close() {
        database.close();
    }

    @Test
    void writersOfDifferentTablesOverlap() {
        Sql.run(one, "BEGIN; UPDATE a SET n = 2; CREATE TABLE x" + GROUPED.formatted(2, "g"));
        Sql.run(other, "BEGIN; UPDATE b SET n = 3; CREATE SCHEMA u; CREATE TABLE y" + GROUPED.formatted(3, "h"));
        database.run("CREATE TABLE z AS SELECT a.n + b.n AS n FROM a, b");
        Sql.run(other, "COMMIT");
        assertThat(Sql.run(one, "INSERT INTO x FROM b; COMMIT; FROM x")).containsExactly("3");
        database.close();
        assertThat(Sql.run(folder, "SELECT *, (SELECT count(*) FROM y) FROM a, b, x, z"))
                .containsExactly("2 | 3 | 3 | 2 | 0");
        assertThat(Sql.files(folder)).hasSize(4);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            FROM v                            | UPDATE a SET n = 2
            FROM v                            | CREATE OR REPLACE VIEW v AS SELECT 2
            FROM a                            | DROP TABLE a; CREATE TABLE a AS SELECT 2 AS n
            FROM missing                      | CREATE TABLE MISSING (n INT)
            DROP TABLE IF EXISTS x            | CREATE TABLE x (n INT)
            CREATE TABLE IF NOT EXISTS a (n INT) | DROP TABLE a
            DROP SCHEMA IF EXISTS u           | CREATE SCHEMA u
            DROP INDEX IF EXISTS i            | CREATE INDEX i ON a (n)
            SHOW TABLES                       | CREATE VIEW w AS SELECT 1
            SHOW SCHEMAS                      | DROP SCHEMA s
            DESCRIBE a                        | ALTER TABLE a ADD COLUMN m INT
            SHOW INDEXES FROM a               | CREATE INDEX i ON a (n)
            SHOW FILES FROM a                 | INSERT INTO a VALUES (2)
            CREATE TEMP TABLE x LIKE a        | ALTER TABLE a ADD COLUMN m INT
            """)
    void aStaleReadRefusesTheFirstWrite(String read, String change) {
        Sql.run(one, "BEGIN");
        Throwable failure = catchThrowable(() -> Sql.run(one, read));
        assertThat(failure != null).isEqualTo(read.contains("missing"));
        Sql.run(other, change);
        assertConflict(() -> Sql.run(one, "INSERT INTO b VALUES (2)"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SHOW TABLES                          | INSERT INTO a VALUES (2)
            DESCRIBE v                           | INSERT INTO a VALUES (2)
            CREATE VIEW w AS FROM a              | INSERT INTO a VALUES (2)
            CREATE TABLE IF NOT EXISTS a (n INT) | INSERT INTO a VALUES (2)
            FROM a                               | CREATE TABLE x (n INT); DROP SCHEMA s; UPDATE b SET n = 2
            CREATE TEMP TABLE a (n INT); FROM a  | DROP TABLE a
            """)
    void aChangeThatNoReadCouldSeeIsNoConflict(String read, String change) {
        Sql.run(one, "BEGIN; " + read);
        Sql.run(other, change);
        assertThat(Sql.run(one, "INSERT INTO b VALUES (7); COMMIT; SELECT max(n) FROM b"))
                .containsExactly("7");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            CREATE TABLE x (n INT)   | CREATE VIEW X AS SELECT 1 | already exists
            CREATE SCHEMA u          | CREATE SCHEMA U           | already exists
            DROP TABLE a             | INSERT INTO a VALUES (2)  | There is no table
            """)
    void aStatementThatWaitedSeesWhatWasCommittedMeanwhile(String first, String second, String error) {
        Sql.run(one, "BEGIN; " + first);
        Future<List<String>> waiting = startWaiting(other, second);
        Sql.run(one, "COMMIT");
        assertThatThrownBy(waiting::get).hasMessageContaining(error);
    }

    static Stream<Arguments> crossedWriters() {
        return Stream.of(
                Arguments.of("CREATE TABLE s.x (n INT)", "DROP SCHEMA s"),
                Arguments.of("DROP SCHEMA s", "CREATE TABLE s.x (n INT)"),
                Arguments.of(
                        "CREATE TABLE x" + GROUPED.formatted(2, "g"), "CREATE TABLE s.y" + GROUPED.formatted(3, "G")));
    }

    /** The second fails, unless the first has been idle for long enough to lose its read locks. */
    @ParameterizedTest
    @MethodSource("crossedWriters")
    void ofTwoDefinitionsThatExcludeEachOtherOneFails(String first, String second) {
        Sql.run(one, "BEGIN; " + first);
        Future<List<String>> waiting = startWaiting(other, second);
        assertExactlyOneFails(() -> Sql.run(one, "COMMIT"), waiting::get);
    }

    @Test
    void writeSkewIsRefused() {
        Sql.run(one, "BEGIN; FROM b");
        Sql.run(other, "BEGIN; FROM a");
        Sql.run(one, "DELETE FROM a");
        assertExactlyOneFails(() -> Sql.run(other, "DELETE FROM b; COMMIT"), () -> Sql.run(one, "COMMIT"));
        assertThat(database.run("FROM a UNION ALL FROM b")).containsExactly("1");
    }

    @Test
    void aDeadlockAbortsOneTransactionAndLetsTheOtherGoOn() throws Exception {
        Sql.run(one, "BEGIN; UPDATE a SET n = 2");
        Sql.run(other, "BEGIN; UPDATE b SET n = 3");
        Future<List<String>> waiting = startWaiting(one, "UPDATE b SET n = n + 10; COMMIT; FROM a, b");
        assertThatThrownBy(() -> Sql.run(other, "UPDATE a SET n = 3")).hasMessageContaining("Deadlock");
        assertThat(waiting.get()).containsExactly("2 | 11");
        assertConflict(() -> Sql.run(other, "COMMIT"));
        assertThat(Sql.run(other, "FROM a, b")).containsExactly("2 | 11");
        assertThat(Sql.files(folder)).hasSize(2);
    }

    @Test
    void aCommitWaitsForAWriterThatHasReadItsTableAndCanBeCancelled() throws Exception {
        CompletableFuture<Long> gate = new CompletableFuture<>();
        CompletableFuture<Long> entered = new CompletableFuture<>();
        database.database().registerFunction("gate", Long.class, Long.class, n -> {
            entered.complete(n);
            return gate.join();
        });
        Future<List<String>> copying = CompletableFuture.supplyAsync(
                () -> Sql.run(one, "INSERT INTO a SELECT n + gate(n) FROM b"), work -> new Thread(work).start());
        entered.join();
        try {
            StatementControl control = new StatementControl();
            Future<Long> cancelled =
                    startWaiting(() -> other.execute(SqlStatement.parse("DROP TABLE b"), List.of(), control)
                            .changedRows());
            control.cancel();
            assertThatThrownBy(cancelled::get).hasMessageContaining("cancelled");
            Future<List<String>> waiting = startWaiting(other, "TRUNCATE b; FROM a");
            gate.complete(10L);
            assertThat(waiting.get()).containsExactly("1", "11");
        } finally {
            gate.complete(0L);
            copying.get();
        }
    }

    @Test
    void aProgramsMetadataCallsAreNoReads() {
        Sql.run(one, "BEGIN; FROM a");
        assertThat(one.tables("main")).hasSize(3);
        assertThat(one.schemas()).hasSize(2);
        Sql.run(other, "CREATE TABLE x (n INT); CREATE SCHEMA u");

        assertThat(Sql.run(one, "INSERT INTO a VALUES (2); COMMIT; SELECT count(*) FROM a"))
                .containsExactly("2");
    }

    /** The writer is kept inside a statement, so that it cannot become idle. */
    @ParameterizedTest
    @CsvSource({"SHOW TABLES", "FROM x"})
    void aWritersListingsAndFailedLookupsAreLockedToo(String read) throws Exception {
        CompletableFuture<Future<List<String>>> creating = new CompletableFuture<>();
        database.database().registerFunction("create_x", Long.class, Long.class, n -> {
            if (!creating.isDone()) {
                creating.complete(startWaiting(other, "CREATE TABLE x (n INT)"));
            }
            return n;
        });
        Sql.run(one, "BEGIN; INSERT INTO a FROM b");
        assertThat(catchThrowable(() -> Sql.run(one, read)) != null).isEqualTo(read.equals("FROM x"));
        Sql.run(one, "INSERT INTO a SELECT create_x(n) FROM b; COMMIT");
        creating.join().get();
        assertThat(database.run("SELECT count(*) FROM a")).containsExactly("3");
    }

    @Test
    void anIdleTransactionDoesNotHoldUpWritersOfWhatItOnlyRead() {
        Sql.run(one, "BEGIN; INSERT INTO a FROM b");
        Sql.run(other, "UPDATE b SET n = 2");
        assertThat(Sql.run(one, "FROM b")).containsExactly("1");
        assertConflict(() -> Sql.run(one, "COMMIT"));
        assertThat(Sql.run(one, "FROM a, b")).containsExactly("1 | 2");
    }

    @Test
    void aWriteOnAClusterLeavesTheUnfinishedFilesOfOthersAlone() throws IOException {
        Sql.run(one, "BEGIN; INSERT INTO a VALUES (2)");
        Path unfinished = Files.createFile(folder.resolve("tenon-data/.tenon-in-flight.tmp"));
        Sql.run(
                other,
                "SET cluster = 'simulated:2:0'; SET cluster_tasks = 2; CREATE TABLE x DISTRIBUTED BY HASH(range) BUCKETS 2 AS FROM range(100)");
        assertThat(unfinished).exists();
        Sql.run(one, "COMMIT");
        assertThat(unfinished).as("once no writer is left to own it").doesNotExist();
    }

    @Test
    void filesWrittenBeforeTheFolderWasTakenOverAreNeverCommitted() throws IOException {
        Sql.run(one, "BEGIN; INSERT INTO a VALUES (2)");
        Files.delete(folder.resolve("tenon.lock"));
        Files.delete(folder.toFile()
                .listFiles((parent, name) -> name.startsWith(".tenon-writer"))[0]
                .toPath());
        Sql.run(folder, "UPDATE b SET n = 2");
        Sql.run(other, "UPDATE b SET n = n + 1");
        assertThatThrownBy(() -> Sql.run(one, "COMMIT")).hasMessageContaining("has lost its lock");
        assertThat(Sql.run(one, "FROM a, b")).containsExactly("1 | 3");
    }

    private static void assertExactlyOneFails(ThrowingCallable first, ThrowingCallable second) {
        assertThat(Stream.of(catchThrowable(first), catchThrowable(second)).filter(Objects::nonNull))
                .hasSize(1);
    }

    private static void assertConflict(ThrowingCallable action) {
        assertThatThrownBy(action)
                .isInstanceOfSatisfying(
                        DatabaseException.class,
                        failure -> assertThat(failure.sqlState()).isEqualTo("40001"));
    }

    private static Future<List<String>> startWaiting(Session session, String script) {
        return startWaiting(() -> Sql.run(session, script));
    }

    /** Returns once the work waits for a table lock, or has ended. */
    private static <T> Future<T> startWaiting(Callable<T> work) {
        FutureTask<T> task = new FutureTask<>(work);
        Thread thread = new Thread(task);
        thread.start();
        while (!task.isDone()
                && (thread.getState() != Thread.State.TIMED_WAITING
                        || Stream.of(thread.getStackTrace())
                                .noneMatch(frame -> frame.getClassName().endsWith(".LockManager")))) {

            LockSupport.parkNanos(1_000_000);
        }
        return task;
    }
}
