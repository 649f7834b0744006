package dev.tenon.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.testing.Sql;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Sessions and processes that share a database. */
class TransactionTest {
    @TempDir
    Path folder;

    @Test
    void aReaderKeepsItsSnapshotAndItsFilesGoWithIt() {
        try (Database database = Database.open(folder)) {
            Session writer = database.openSession();
            Session reader = database.openSession();
            Sql.run(
                    writer,
                    "CREATE TABLE t DISTRIBUTED BY RANDOM BUCKETS 4 AS SELECT range AS n FROM range(100000); CREATE TABLE u AS SELECT 1 AS n");
            Sql.run(reader, "SET memory_limit = '4MB'; SET threads = 1");
            try (Result streaming = reader.execute("FROM t")) {
                Sql.run(writer, "DELETE FROM t WHERE n > 0; DROP TABLE t; DROP TABLE u");
                assertThat(Sql.files(folder))
                        .as("those that the open result reads")
                        .hasSize(4);
                assertThat(Sql.rows(streaming)).hasSize(100_000);
            }
            assertThat(Sql.files(folder)).isEmpty();
        }
    }

    @Test
    void aTransactionSeesOneStateAndMayNotWriteOnAStaleOne() {
        try (Database database = Database.open()) {
            Session one = database.openSession();
            Session other = database.openSession();
            Sql.run(one, "CREATE TABLE t AS SELECT 1 AS n; CREATE TABLE u AS FROM t; BEGIN; FROM t");
            Sql.run(other, "UPDATE t SET n = 2");
            assertThat(Sql.run(one, "FROM t")).containsExactly("1");
            assertThatThrownBy(() -> Sql.run(one, "UPDATE u SET n = 5"))
                    .isInstanceOfSatisfying(
                            DatabaseException.class,
                            failure -> assertThat(failure.sqlState()).isEqualTo("40001"));
            Sql.run(one, "ROLLBACK; BEGIN; FROM u");
            Sql.run(other, "UPDATE t SET n = 3");
            Sql.run(one, "INSERT INTO u FROM t");
            assertThat(Sql.run(other, "FROM u")).containsExactly("1");
            Sql.run(one, "COMMIT");
            assertThat(Sql.run(other, "FROM u")).containsExactly("1", "3");
        }
    }

    @Test
    void aSecondWriterWaitsAndCanBeStopped() {
        try (Database database = Database.open()) {
            Session one = database.openSession();
            Session other = database.openSession();
            Sql.run(one, "CREATE TABLE t AS SELECT 1 AS n; BEGIN; UPDATE t SET n = n + 1");
            SqlStatement update = SqlStatement.parse("UPDATE t SET n = n * 10");
            assertThatThrownBy(() -> other.execute(update, List.of(), new StatementControl(Duration.ofMillis(100))))
                    .hasMessageContaining("timeout");
            CompletableFuture<Long> waiting = CompletableFuture.supplyAsync(() ->
                    other.execute(update, List.of(), new StatementControl()).changedRows());
            Sql.run(one, "COMMIT");
            assertThat(waiting.join()).isEqualTo(1);
            assertThat(Sql.run(one, "FROM t")).containsExactly("20");
        }
    }

    @Test
    void concurrentTransfersKeepTheirSum() {
        try (Database database = Database.open()) {
            Sql.run(
                    database.openSession(),
                    "CREATE TABLE account PRIMARY KEY (id) AS SELECT range AS id, 100 AS balance FROM range(4)");
            ExecutorService threads = Executors.newFixedThreadPool(4);
            IntStream.range(0, 4)
                    .mapToObj(id -> CompletableFuture.runAsync(() -> transfer(database.openSession(), id), threads))
                    .toList()
                    .forEach(CompletableFuture::join);
            threads.shutdown();
            assertThat(Sql.run(database.openSession(), "SELECT DISTINCT balance FROM account"))
                    .containsExactly("100");
        }
    }

    @Test
    void jdbcCommitsAndRollsBack() throws SQLException {
        String url = "jdbc:tenon:" + folder + "?threads=1";
        try (Connection other = DriverManager.getConnection(url);
                Connection connection = DriverManager.getConnection(url)) {
            connection.setAutoCommit(false);
            connection.commit();
            connection.createStatement().execute("CREATE TABLE t (n INT PRIMARY KEY); INSERT INTO t VALUES (1), (2)");
            assertThat(other.getMetaData().getTables(null, null, "t", null).next())
                    .isFalse();
            connection.commit();
            ResultSet key = other.getMetaData().getPrimaryKeys(null, null, "t");
            assertThat(key.next() ? key.getString("COLUMN_NAME") : null).isEqualTo("n");
            assertThat(connection.createStatement().executeUpdate("DELETE FROM t"))
                    .isEqualTo(2);
            connection.rollback();
            assertThat(connection.createStatement().executeUpdate("UPDATE t SET n = 3 WHERE n = 2"))
                    .isEqualTo(1);
            connection.setAutoCommit(true);
            assertThatThrownBy(connection::commit).hasMessageContaining("No transaction is open");
            connection.setAutoCommit(false);
            connection.createStatement().execute("DROP TABLE t");
        }
        assertThat(Sql.run(folder, "FROM t")).containsExactly("1", "3");
    }

    @Test
    void aSecondProcessReadsButMayNotWriteUntilTheFirstIsGone() throws IOException, InterruptedException {
        Process process = Sql.start(Remote.class, folder.toString());
        try (Database database = Database.open(folder);
                BufferedReader answers = process.inputReader(StandardCharsets.UTF_8);
                PrintStream commands = new PrintStream(process.getOutputStream(), true, StandardCharsets.UTF_8)) {
            Session session = database.openSession();
            commands.println("CREATE TABLE t AS SELECT 1 AS n");
            assertThat(answers.readLine()).isEqualTo("done");
            assertThatThrownBy(() -> Sql.run(session, "INSERT INTO t VALUES (2)"))
                    .hasMessageContaining("Another process is writing to the database");
            Sql.run(session, "CREATE TEMP TABLE mine AS FROM t; BEGIN; SHOW TABLES");
            commands.println("UPDATE t SET n = 5");
            assertThat(answers.readLine()).isEqualTo("done");
            assertThat(Sql.run(session, "FROM t")).containsExactly("1");
            assertThat(Sql.run(session, "COMMIT; FROM t, mine")).containsExactly("5 | 1");
            process.destroyForcibly().waitFor();
            assertThat(Sql.run(session, "INSERT INTO t VALUES (2); FROM t")).containsExactly("5", "2");
            assertThat(Sql.files(folder)).hasSize(2);
        } finally {
            process.destroyForcibly();
        }
    }

    @Test
    @Tag("slow")
    void aTransactionThatAnotherProcessOvertookCannotCommit() throws IOException, InterruptedException {
        record Row(int n) {}
        Sql.run(folder, "CREATE TABLE t AS SELECT 1 AS n");
        try (Database database = Database.open(folder)) {
            Session session = database.openSession();
            Sql.run(session, "BEGIN; CREATE TEMP TABLE mine AS FROM t");
            session.registerTable("ours", Row.class, List.of());
            runElsewhere("UPDATE t SET n = 2; CREATE TABLE theirs AS FROM t");
            for (String statement : List.of("INSERT INTO t VALUES (3)", "COMMIT")) {
                assertThatThrownBy(() -> Sql.run(session, statement))
                        .hasMessageContaining("Another writer has changed");
            }
            assertThat(Sql.run(session, "INSERT INTO t VALUES (3); SHOW TABLES"))
                    .containsExactly("t", "theirs");
        }
        assertThat(Sql.run(folder, "FROM t, theirs")).containsExactly("2 | 2", "3 | 2");
    }

    @Test
    @Tag("slow")
    void anotherProcessMayChangeWhatATransactionHasNotRead() throws IOException, InterruptedException {
        Sql.run(folder, "CREATE TABLE t AS SELECT 1 AS n; CREATE TABLE u AS FROM t; ANALYZE t");
        try (Database database = Database.open(folder)) {
            Session session = database.openSession();
            Sql.run(session, "BEGIN; FROM t");
            runElsewhere("UPDATE u SET n = 2");
            assertThat(Sql.run(session, "INSERT INTO t FROM u; COMMIT; FROM t")).containsExactly("1", "2");
        }
    }

    @Test
    @Tag("slow")
    void aResultKeepsFilesThatAnEarlierWriterDropped() throws IOException, InterruptedException {
        Sql.run(folder, "CREATE TABLE t DISTRIBUTED BY RANDOM BUCKETS 8 AS SELECT range AS n FROM range(200000)");
        try (Database database = Database.open(folder)) {
            Session reader = database.openSession();
            Sql.run(reader, "SET memory_limit = '4MB'; SET threads = 1; BEGIN; SHOW TABLES");
            runElsewhere("DROP TABLE t");
            Sql.run(database.openSession(), "CREATE TABLE u (n INT)");
            try (Result streaming = reader.execute("FROM t")) {
                Sql.run(reader, "COMMIT");
                assertThat(Sql.rows(streaming)).hasSize(200_000);
            }
            assertThat(Sql.files(folder)).isEmpty();
        }
    }

    private void runElsewhere(String sql) throws IOException, InterruptedException {
        Process process = Sql.start(Remote.class, folder.toString());
        try (PrintStream commands = new PrintStream(process.getOutputStream(), true, StandardCharsets.UTF_8)) {
            commands.println(sql);
        }
        assertThat(process.waitFor()).isZero();
    }

    private static void transfer(Session session, int from) {
        for (int round = 0; round < 10; round++) {
            Sql.run(session, "BEGIN; UPDATE account SET balance = balance - 1 WHERE id = " + from);
            Sql.run(session, "UPDATE account SET balance = balance + 1 WHERE id = " + (from + 1) % 4 + "; COMMIT");
            assertThat(Sql.run(session, "SELECT sum(balance) FROM account")).containsExactly("400");
        }
    }

    /** Runs each line of its input. */
    static final class Remote {
        private Remote() {}

        public static void main(String[] arguments) {
            Session session = Database.open(Path.of(arguments[0])).openSession();
            new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8))
                    .lines()
                    .forEach(line -> {
                        Sql.run(session, line);
                        Sql.standardOutput().println("done");
                    });
        }
    }
}
