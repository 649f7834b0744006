package dev.tenon.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class SessionTest {
    private final Database database = Database.open();
    private final Session session = database.openSession();

    @AfterEach
    void close() {
        database.close();
        assertThat(database.reservedBytes()).isZero();
    }

    @Test
    void sessionsShareTablesAndTheMemoryLimitButNoOtherSetting() {
        Session other = database.openSession();
        session.execute("CREATE TABLE t AS SELECT ? AS a", 5);
        session.set("memory_limit", "48MB");
        session.set("batch_size", "7");
        assertThat(value(other, "SELECT a FROM t", 0)).isEqualTo(5);
        assertThat(value(other, "SHOW VARIABLES LIKE 'memory_limit'", 1)).isEqualTo("48MB");
        assertThat(value(other, "SHOW VARIABLES LIKE 'batch_size'", 1)).isEqualTo("2048");
    }

    @Test
    void concurrentSessionsLoseNoRowsAndNoRaceToCreate() {
        CompletableFuture.allOf(IntStream.range(0, 4)
                        .mapToObj(user -> CompletableFuture.runAsync(
                                () -> {
                                    try (Session own = database.openSession()) {
                                        own.execute("CREATE TABLE IF NOT EXISTS t (a BIGINT)");
                                        for (int round = 0; round < 10; round++) {
                                            own.execute("INSERT INTO t SELECT * FROM range(100)");
                                        }
                                    }
                                },
                                work -> new Thread(work).start()))
                        .toArray(CompletableFuture[]::new))
                .join();
        assertThat(value(session, "SELECT count(*) FROM t", 0)).isEqualTo(4000L);
    }

    @Test
    void droppingOrReplacingATableFreesItsMemory() {
        session.execute("CREATE TABLE t AS SELECT * FROM range(100000)");
        long once = database.reservedBytes();
        assertThat(once).isPositive();
        session.execute("CREATE OR REPLACE TABLE t AS SELECT * FROM t LIMIT 10");
        assertThat(database.reservedBytes()).isLessThan(once);
        session.execute("DROP TABLE t");
        assertThat(database.reservedBytes()).isZero();
    }

    @Test
    void aFailedCopyKeepsTheOldFileAndLeavesNoOther(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("out.csv"), "old\n");
        assertThatThrownBy(() -> session.execute(
                        "COPY (SELECT CAST(range * 10000 AS INTEGER) FROM range(300000)) TO '" + file + "'"))
                .isInstanceOf(DatabaseException.class);
        assertThat(file).hasContent("old");
        assertThat(folder.toFile().list()).containsExactly("out.csv");
    }

    @Test
    void aControlStopsTheRowsAndEveryLaterStatement() {
        StatementControl control = new StatementControl();
        Result rows = session.execute(SqlStatement.parse("SELECT * FROM range(100000000000)"), List.of(), control);
        assertThat(rows.next()).isTrue();
        assertThat(control.progress()).isBetween(0.0, 0.5);
        control.cancel();
        assertThatThrownBy(rows::next).hasMessage("The statement was cancelled");
        assertThatThrownBy(() -> session.execute(SqlStatement.parse("CREATE SCHEMA late"), List.of(), control))
                .hasMessage("The statement was cancelled");
        assertThat(session.schemas()).containsExactly("main");
    }

    @Test
    void closingTheDatabaseStopsAStatementThatAnotherThreadWaitsFor() {
        SqlStatement endless = SqlStatement.parse("SELECT count(*) FROM range(100000000000) WHERE range % 7 = 9");
        CompletableFuture.runAsync(database::close, CompletableFuture.delayedExecutor(300, TimeUnit.MILLISECONDS));
        assertThatThrownBy(() -> session.execute(endless, List.of(), new StatementControl()))
                .hasMessage("The session is closed");
        assertThatThrownBy(database::openSession).hasMessage("The database is closed");
    }

    static Stream<Arguments> faults() {
        return Stream.of(
                Arguments.of(new StackOverflowError(), "54000", "nested too deeply"),
                Arguments.of(new OutOfMemoryError(), "53200", "-Xmx"),
                Arguments.of(new AssertionError("broken"), "XX000", "a fault in Tenon"));
    }

    @ParameterizedTest
    @MethodSource("faults")
    void anyFaultBecomesAPlainError(Error fault, String sqlState, String message) {
        Execution execution = new Execution(session, SqlStatement.parse("SELECT 1"), session.settings());
        execution.memory().reserve("a test").grow(100);
        DatabaseException failure = catchThrowableOfType(
                DatabaseException.class,
                () -> execution.guard(() -> {
                    throw fault;
                }));
        assertThat(failure.sqlState()).isEqualTo(sqlState);
        assertThat(failure).hasMessageContaining(message);
        assertThat(database.reservedBytes()).isZero();
    }

    @Test
    void thePublicApiShowsNoInternalType() {
        assertThat(Stream.of(
                                Database.class,
                                Session.class,
                                SqlStatement.class,
                                StatementControl.class,
                                Result.class,
                                ColumnInfo.class,
                                TableInfo.class,
                                DatabaseException.class)
                        .flatMap(type -> Stream.of(type.getMethods()))
                        .map(Method::toGenericString))
                .noneMatch(Pattern.compile("dev\\.tenon\\.(?!session)").asPredicate());
    }

    private static Object value(Session session, String sql, int column) {
        try (Result result = session.execute(sql)) {
            assertThat(result.next()).isTrue();
            return result.get(column);
        }
    }
}
