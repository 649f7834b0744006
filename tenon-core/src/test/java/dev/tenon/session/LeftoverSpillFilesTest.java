package dev.tenon.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.testing.Sql;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a killed process spilled is gone by the next start, and a start takes nothing from a live one. */
class LeftoverSpillFilesTest {
    @TempDir
    Path folder;

    @Test
    @Tag("slow")
    void aStartRemovesLeftoversAndNothingElse() throws IOException, InterruptedException {
        Files.createFile(folder.resolve("tenon-123.spill"));
        Path unrelated = Files.createFile(folder.resolve("tenon-notes.txt"));
        Process process = startSpiller();
        try (BufferedReader output = process.inputReader(StandardCharsets.UTF_8)) {
            assertThat(output.readLine()).isEqualTo("spilled");
        } finally {
            process.destroyForcibly().waitFor();
        }
        assertThat(folder.toFile().listFiles())
                .as("after the start, and after the kill")
                .containsExactly(unrelated.toFile());
    }

    @Test
    void choosingATempDirectoryRemovesItsLeftovers() throws IOException {
        Files.createFile(folder.resolve("tenon-123.spill"));
        startDatabaseInFolder();
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    @Tag("slow")
    void aLiveProcessKeepsWhatItSpilled() throws IOException, InterruptedException {
        Process process = startSpiller();
        try (BufferedReader output = process.inputReader(StandardCharsets.UTF_8)) {
            assertThat(output.readLine()).isEqualTo("spilled");
            startDatabaseInFolder();
            process.getOutputStream().close();
            assertThat(output.readLine()).isEqualTo("4999950000");
        } finally {
            process.destroyForcibly().waitFor();
        }
    }

    @Test
    void temporaryTablesLeaveNoFilesAndThoseOfAKilledProcessAreRemoved() throws IOException {
        Path left = Files.createDirectory(folder.resolve("tenon-tables-123"));
        Files.createFile(left.resolve("t-0123456789abcdef.parquet"));
        Files.setLastModifiedTime(left, FileTime.fromMillis(0));
        try (Database database = Database.open()) {
            Sql.run(
                    database.openSession(),
                    "SET temp_directory = '" + folder + "'; CREATE TABLE t PRIMARY KEY (n) AS SELECT 1 AS n");
            assertThat(left).doesNotExist();
            assertThat(folder).isNotEmptyDirectory();
        }
        assertThat(folder).isEmptyDirectory();
    }

    private void startDatabaseInFolder() {
        try (Database database = Database.open()) {
            database.openSession().set("temp_directory", folder.toString());
        }
    }

    private Process startSpiller() throws IOException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        return new ProcessBuilder(
                        java,
                        "-XX:TieredStopAtLevel=1",
                        "-Djava.io.tmpdir=" + folder,
                        "-cp",
                        System.getProperty("java.class.path"),
                        Spiller.class.getName())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
    }

    /** Spills a table, says so, and reads it back once its input ends. */
    static final class Spiller {
        private Spiller() {}

        public static void main(String[] arguments) throws IOException {
            PrintStream output = Sql.standardOutput();
            try (WatchedDatabase database = new WatchedDatabase()) {
                database.set("memory_limit='4MB'", "threads=1");
                database.run(
                        "CREATE TABLE t AS SELECT range AS id, repeat('x', 60) || range AS text FROM range(100000)");
                output.println(database.disk.openFiles() > 0 ? "spilled" : "in memory");
                System.in.readAllBytes();
                output.println(database.run("SELECT sum(id) FROM t WHERE text LIKE 'x%'")
                        .get(0));
            }
        }
    }
}
