package dev.tenon.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.testing.Sql;
import dev.tenon.testing.Sweep;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Kills a process that writes, at random moments. Each step of its work changes two tables in one transaction, or one
 * table in one statement, in a way that a model repeats; so the tables must be exactly those after the last step that it
 * acknowledged, or after the one that it was in. A second thread meanwhile moves a number between two other tables.
 */
class KillTest {
    /** Each starts a JVM, so the long run is left to {@code -Dkills=50}. */
    private static final int KILLS = Integer.getInteger("kills", Sweep.size(1, 10));

    private static final int MAX_DELAY_MILLIS = 60;

    @TempDir
    Path root;

    /** Two databases at a time, since most of the time goes into starting processes. */
    @Test
    void everyAcknowledgedStatementSurvivesAndNoPartialOneDoes() {
        CompletableFuture<Void> other =
                CompletableFuture.runAsync(() -> killRepeatedly(root.resolve("a"), new Random(1)));
        killRepeatedly(root.resolve("b"), new Random(2));
        other.join();
    }

    private static void killRepeatedly(Path folder, Random random) {
        Sql.run(folder, """
                CREATE TABLE entry (id INT PRIMARY KEY, tag INT, INDEX by_tag (tag)) DISTRIBUTED BY HASH(id) BUCKETS 2;
                CREATE TABLE journal (step INT);
                CREATE TABLE debit AS SELECT 0 AS n; CREATE TABLE credit AS FROM debit""");
        int done = 0;
        for (int kill = 0; kill < KILLS / 2; kill++) {
            int acknowledged = runAndKill(folder, done, random);
            try (Database database = Database.open(folder)) {
                Session session = database.openSession();
                State found = State.read(session);
                done = found.equals(State.after(acknowledged + 1)) ? acknowledged + 1 : acknowledged;
                assertThat(found)
                        .as("after kill %d, with step %d acknowledged", kill, acknowledged)
                        .isEqualTo(State.after(done));
                assertThat(Sql.run(
                                session,
                                "SELECT /*+ USE_NL(e) */ id, tag FROM range(" + (done + 1)
                                        + ") JOIN entry e ON tag = range ORDER BY id"))
                        .as("through the index")
                        .isEqualTo(found.entries());
                assertThat(Sql.run(session, "SELECT debit.n + credit.n FROM debit, credit"))
                        .containsExactly("0");
            }
        }
        Sql.run(folder, "DROP TABLE entry; DROP TABLE journal; DROP TABLE debit; DROP TABLE credit");
        assertThat(Sql.files(folder)).as("what killed writers left").isEmpty();
    }

    private static int runAndKill(Path folder, int done, Random random) {
        try {
            Process process = Sql.start(Writer.class, folder.toString(), Integer.toString(done + 1));
            try (BufferedReader output = process.inputReader(StandardCharsets.UTF_8)) {
                // Now and then in the very first write, which also takes over the folder.
                List<String> lines = new ArrayList<>();
                for (int awaited = random.nextInt(4); awaited >= 0; awaited--) {
                    lines.add(Objects.requireNonNull(output.readLine(), "the writer has died"));
                }
                TimeUnit.MICROSECONDS.sleep(random.nextInt(MAX_DELAY_MILLIS * 1000));
                // Unlike the process, its handle leaves the output open.
                process.toHandle().destroyForcibly();
                process.waitFor();
                output.lines().forEach(lines::add);
                assertThat(lines).allMatch(line -> line.matches("\\d+"));
                return Integer.parseInt(lines.get(lines.size() - 1));
            } finally {
                process.destroyForcibly();
            }
        } catch (IOException | InterruptedException failure) {
            throw new IllegalStateException(failure);
        }
    }

    private static String step(int step) {
        return switch (step % 4) {
            case 0 -> "UPDATE entry SET tag = %1$d WHERE id %% 5 = %1$d %% 5".formatted(step);
            case 1 -> "INSERT INTO entry SELECT %1$d * 10 + range, %1$d FROM range(10)".formatted(step);
            case 2 ->
                "BEGIN; INSERT INTO journal VALUES (%1$d); INSERT INTO entry VALUES (%1$d * 10, %1$d); COMMIT"
                        .formatted(step);
            default -> "DELETE FROM entry WHERE id %% 7 = %d %% 7".formatted(step);
        };
    }

    private record State(List<String> entries, List<String> journal) {
        static State read(Session session) {
            return new State(
                    Sql.run(session, "SELECT id, tag FROM entry ORDER BY id"),
                    Sql.run(session, "SELECT step FROM journal ORDER BY step"));
        }

        static State after(int steps) {
            Map<Integer, Integer> tags = new TreeMap<>();
            List<String> journal = new ArrayList<>();
            IntStream.rangeClosed(1, steps).forEach(step -> {
                switch (step % 4) {
                    case 0 -> tags.replaceAll((id, tag) -> id % 5 == step % 5 ? step : tag);
                    case 1 -> IntStream.range(0, 10).forEach(row -> tags.put(step * 10 + row, step));
                    case 2 -> {
                        tags.put(step * 10, step);
                        journal.add(Integer.toString(step));
                    }
                    default -> tags.keySet().removeIf(id -> id % 7 == step % 7);
                }
            });
            return new State(
                    tags.entrySet().stream()
                            .map(row -> row.getKey() + " | " + row.getValue())
                            .toList(),
                    journal);
        }
    }

    /** Prints the number of the last step that is done, before each. */
    static final class Writer {
        private Writer() {}

        public static void main(String[] arguments) {
            PrintStream output = Sql.standardOutput();
            Database database = Database.open(Path.of(arguments[0]));
            Session session = database.openSession();
            Thread transfers = new Thread(() -> transferForever(database.openSession()));
            transfers.setDaemon(true);
            transfers.setUncaughtExceptionHandler((thread, failure) -> output.println(failure));
            transfers.start();
            for (int step = Integer.parseInt(arguments[1]); !output.checkError(); step++) {
                output.println(step - 1);
                Sql.run(session, step(step));
            }
        }

        private static void transferForever(Session session) {
            while (!session.isClosed()) {
                Sql.run(session, "BEGIN; UPDATE debit SET n = n - 1; UPDATE credit SET n = n + 1; COMMIT");
            }
        }
    }
}
