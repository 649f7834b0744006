package dev.tenon.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.session.Database;
import dev.tenon.testing.Sweep;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** 32 connections query, write and cancel at once, under a memory limit that makes their joins spill. */
class ManyThreadsTest {
    private static final int THREADS = 32;
    private static final int ROUNDS = Sweep.size(1, 4);
    private static final int ROWS = 60_000;
    private static final int ROWS_PER_WRITE = 10;
    private static final String JOIN = "SELECT count(*), sum(a.id) FROM items a JOIN items b ON a.name = b.name";

    @Test
    void everyAnswerIsRight(@TempDir Path folder) throws Exception {
        ExecutorService threads = Executors.newCachedThreadPool();
        Database database = Database.open(folder);
        try (database;
                Connection connection = DriverManager.getConnection("jdbc:tenon:" + folder + "?memory_limit=96MB")) {
            Statement statement = connection.createStatement();
            statement.execute("CREATE TABLE items AS SELECT range AS id, md5(range::VARCHAR) AS name FROM range(" + ROWS
                    + "); CREATE TABLE ledger (thread INT, amount INT)");
            List<Callable<Void>> users = IntStream.range(0, THREADS)
                    .<Callable<Void>>mapToObj(number -> () -> use("jdbc:tenon:" + folder, number, threads))
                    .toList();
            for (Future<Void> user : threads.invokeAll(users)) {
                user.get();
            }

            assertThat(pair(statement, "SELECT count(*), count(DISTINCT thread) FROM ledger"))
                    .containsExactly((long) THREADS * ROWS_PER_WRITE, (long) THREADS);
            assertThat(database.reservedBytes()).isZero();
        } finally {
            threads.shutdownNow();
        }
    }

    private static Void use(String url, int number, ExecutorService threads) throws Exception {
        try (Connection connection = DriverManager.getConnection(url)) {
            Statement statement = connection.createStatement();
            for (int round = 0; round < ROUNDS; round++) {
                switch ((number + round) % ROUNDS) {
                    case 0 -> write(connection, number);
                    case 1 -> cancel(statement, threads);
                    default ->
                        assertThat(pair(statement, JOIN)).containsExactly((long) ROWS, (long) ROWS * (ROWS - 1) / 2);
                }
                assertThat(pair(
                                statement,
                                "SELECT count(*) % " + ROWS_PER_WRITE + ", coalesce(sum(amount), 0) FROM ledger"))
                        .as("no write is seen in part")
                        .containsExactly(0L, 0L);
            }
        }
        return null;
    }

    private static void write(Connection connection, int number) throws SQLException {
        try (PreparedStatement insert =
                connection.prepareStatement("INSERT INTO ledger SELECT ?, 2 * range - 9 FROM range(?)")) {
            insert.setInt(1, number);
            insert.setInt(2, ROWS_PER_WRITE);
            assertThat(insert.executeUpdate()).isEqualTo(ROWS_PER_WRITE);
        }
    }

    private static void cancel(Statement statement, ExecutorService threads) throws Exception {
        Future<Boolean> endless = threads.submit(() -> statement.execute(
                "SELECT count(*) FROM range(100000000000) JOIN items ON range % 50000 = id WHERE name <> ''"));
        while (!endless.isDone()) {
            Thread.sleep(100);
            statement.cancel();
        }
        assertThatThrownBy(endless::get)
                .cause()
                .extracting(failure -> ((SQLException) failure).getSQLState())
                .isEqualTo("57014");
    }

    private static List<Long> pair(Statement statement, String query) throws SQLException {
        try (ResultSet rows = statement.executeQuery(query)) {
            assertThat(rows.next()).isTrue();
            return List.of(rows.getLong(1), rows.getLong(2));
        }
    }
}
