package dev.tenon.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.io.LocalFileStore;
import dev.tenon.testing.Sql;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The lock of a database folder holds whatever its process does with the files, and commits are safe without it. Each
 * {@link WatchedDatabase} opens the folder by itself, as a second class loader would.
 */
class FolderLockTest {
    private static final String REFUSED = "Another process is writing";

    private static Process other;
    private static BufferedReader answers;
    private static PrintStream commands;

    @TempDir
    Path root;

    private Path folder;

    @BeforeAll
    static void startOtherProcess() throws IOException {
        other = Sql.start(OtherProcess.class);
        answers = other.inputReader(StandardCharsets.UTF_8);
        commands = new PrintStream(other.getOutputStream(), true, StandardCharsets.UTF_8);
    }

    @AfterAll
    static void endOtherProcess() throws InterruptedException {
        other.destroyForcibly().waitFor();
    }

    @BeforeEach
    void createTable() throws IOException {
        folder = Files.createDirectory(root.resolve("db"));
        try (WatchedDatabase database = open()) {
            database.run("CREATE TABLE t AS SELECT 0 AS n");
        }
    }

    @Test
    void nothingThatTheWritersProcessDoesWithTheFilesLetsAnotherIn() throws IOException {
        try (WatchedDatabase writer = open()) {
            writer.run("INSERT INTO t VALUES (1)");
            copy(folder, root.resolve("backup"));
            assertThat(elsewhere(folder, "INSERT INTO t VALUES (2)")).contains(REFUSED);

            writer.run("INSERT INTO t VALUES (3)");
            try (WatchedDatabase second = open()) {
                assertThatThrownBy(() -> second.run("INSERT INTO t VALUES (2)")).hasMessageContaining(REFUSED);
            }
            assertThat(elsewhere(folder, "INSERT INTO t VALUES (2)")).contains(REFUSED);

            Files.delete(folder.resolve("tenon.lock"));
            assertThat(elsewhere(folder, "INSERT INTO t VALUES (2)")).contains(REFUSED);
            writer.run("INSERT INTO t VALUES (4)");
            assertThat(elsewhere(root.resolve("backup"), "INSERT INTO t VALUES (9); FROM t"))
                    .isEqualTo("[0, 1, 9]");
        }
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("tenon.manifest", "tenon.lock", "tenon-data");
        assertThat(elsewhere(folder, "INSERT INTO t VALUES (5); FROM t")).isEqualTo("[0, 1, 3, 4, 5]");
    }

    @Test
    void aCommitTakesTheSystemsLockAgain() throws IOException {
        try (WatchedDatabase writer = open()) {
            writer.run("INSERT INTO t VALUES (1)");
            Files.readAllBytes(folder.resolve("tenon.lock"));
            writer.run("INSERT INTO t VALUES (2)");
            remove(".tenon-writer");
            assertThat(elsewhere(folder, "INSERT INTO t VALUES (9)")).contains(REFUSED);
            writer.run("INSERT INTO t VALUES (3)");
            assertThat(writer.run("FROM t")).containsExactly("0", "1", "2", "3");
        }
    }

    @Test
    @Tag("slow")
    void aRestoredBackupIsNotLockedByItsFormerWriter() throws IOException {
        try (WatchedDatabase writer = open()) {
            writer.run("INSERT INTO t VALUES (1)");
            copy(folder, root.resolve("backup"));
            writer.run("INSERT INTO t VALUES (2)");
        }
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.skip(1).sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
        copy(root.resolve("backup"), folder);
        if (Files.isDirectory(Path.of("/proc/self/fd"))) {
            assertThat(elsewhere(folder, "INSERT INTO t VALUES (3); FROM t")).isEqualTo("[0, 1, 3]");
        }
        assertThat(Sql.run(folder, "INSERT INTO t VALUES (4); FROM t"))
                .startsWith("0", "1")
                .endsWith("4");
    }

    @Test
    void aBackupByHardLinksLeavesTheTableReadable() throws IOException {
        try (WatchedDatabase database = open()) {
            assertThat(database.run("FROM t")).containsExactly("0");
            Files.createLink(
                    root.resolve("link"),
                    folder.resolve("tenon-data").resolve(Sql.files(folder).get(0)));
            assertThat(database.run("FROM t")).containsExactly("0");
        }
    }

    @Test
    void aReaderKeepsItsFilesThoughItCopiesTheFolder() throws IOException {
        try (WatchedDatabase reader = open();
                WatchedDatabase second = open()) {
            reader.run("BEGIN");
            reader.run("SHOW TABLES");
            assertThat(second.run("FROM t")).containsExactly("0");
            copy(folder, root.resolve("backup"));
            assertThat(elsewhere(folder, "UPDATE t SET n = 7; FROM t")).isEqualTo("[7]");
            assertThat(reader.run("FROM t")).containsExactly("0");
            reader.run("COMMIT");
            elsewhere(folder, "UPDATE t SET n = 8");
            assertThat(Sql.files(folder)).hasSize(1);
        }
    }

    @Test
    void aWriterThatWasReplacedNeitherCommitsNorRemovesFiles() {
        try (WatchedDatabase first = open();
                WatchedDatabase second = open()) {
            first.run("BEGIN");
            first.run("UPDATE t SET n = 1");
            loseLocks();
            second.run("BEGIN");
            second.run("INSERT INTO t VALUES (2)");
            assertThatThrownBy(() -> first.run("COMMIT")).hasMessageContaining("has lost its lock");
            assertThatThrownBy(() -> first.run("INSERT INTO t VALUES (3)")).hasMessageContaining(REFUSED);
            second.run("COMMIT");
            assertThat(first.run("FROM t")).containsExactly("0", "2");
        }
        assertThat(Sql.run(folder, "INSERT INTO t VALUES (4); FROM t")).containsExactly("0", "2", "4");
    }

    @Test
    void aManifestThatChangedUnderTheWriterIsNotOverwritten() throws IOException {
        try (WatchedDatabase writer = open()) {
            writer.run("INSERT INTO t VALUES (1)");
            copy(folder, root.resolve("twin"));
            Sql.run(root.resolve("twin"), "CREATE VIEW theirs AS SELECT 2");
            Files.copy(
                    root.resolve("twin/tenon.manifest"),
                    folder.resolve("tenon.manifest"),
                    StandardCopyOption.REPLACE_EXISTING);
            assertThatThrownBy(() -> writer.run("INSERT INTO t VALUES (3)")).hasMessageContaining("has lost its lock");
            writer.run("INSERT INTO t FROM theirs");
            assertThat(writer.run("FROM t")).containsExactly("0", "1", "2");
        }
    }

    /** A second writer takes over and commits before the first change of a file, then before the second, and so on. */
    @Test
    void noMomentOfATakeoverLosesAnAcknowledgedRow() {
        List<String> acknowledged = new ArrayList<>(List.of("0"));
        for (int moment = 1; ; moment++) {
            FailingFiles files = new FailingFiles();
            String theirs = Integer.toString(-moment);
            files.changes.runAt(moment, () -> {
                loseLocks();
                try (WatchedDatabase second = open()) {
                    second.run("INSERT INTO t VALUES (" + theirs + ")");
                    acknowledged.add(theirs);
                }
            });
            try (WatchedDatabase first = new WatchedDatabase(files, folder)) {
                first.run("INSERT INTO t VALUES (" + moment + ")");
                acknowledged.add(Integer.toString(moment));
            } catch (DatabaseException refused) {
                assertThat(acknowledged).endsWith(theirs);
            }
            try (WatchedDatabase later = open()) {
                assertThat(later.run("FROM t")).as("at moment %d", moment).hasSameElementsAs(acknowledged);
            }
            if (!acknowledged.contains(theirs)) {
                assertThat(moment).isGreaterThan(5);
                break;
            }
        }
    }

    @Test
    void copyLeavesTheDatabasesFilesAlone() throws IOException {
        Files.createSymbolicLink(root.resolve("link.csv"), folder.resolve("tenon.manifest"));
        String data = "db/tenon-data/" + Sql.files(folder).get(0);
        try (WatchedDatabase database = open()) {
            for (String target :
                    List.of("db/tenon.manifest", "db/../db/tenon.lock", "db/.tenon-journal", "link.csv", data)) {
                assertThatThrownBy(() -> database.run("COPY t TO '" + root + "/" + target + "'"))
                        .hasMessageContaining("is a name of Tenon's own");
            }
            database.run("COPY t TO '" + folder + "/t.csv'");
            database.run("COPY (SELECT 1 AS k, n FROM t) TO '" + folder + "' (PARTITION_BY (k))");
            database.run("COPY (SELECT 1 AS k, n FROM t) TO '" + root + "' (PARTITION_BY (k))");
            database.run("INSERT INTO t SELECT n + k FROM '" + folder + "/k=1/*.csv'");
        }
        assertThat(Sql.run(folder, "FROM t")).containsExactly("0", "1");
        assertThatThrownBy(() -> Sql.run(
                        root.resolve("out/k=1"), "COPY (SELECT 1 AS k, 2) TO '" + root + "/out' (PARTITION_BY (k))"))
                .hasMessageContaining("the open database lies in one of its partitions");
    }

    private WatchedDatabase open() {
        return new WatchedDatabase(new LocalFileStore(false), folder);
    }

    /** The rows of the script's last statement, or its error. */
    private static String elsewhere(Path database, String script) throws IOException {
        commands.println(database);
        commands.println(script);
        return answers.readLine();
    }

    private void loseLocks() {
        remove("tenon.lock");
        remove(".tenon-writer");
    }

    private void remove(String prefix) {
        Stream.of(folder.toFile().listFiles((parent, name) -> name.startsWith(prefix)))
                .forEach(file -> assertThat(file.delete()).isTrue());
    }

    static void copy(Path from, Path to) throws IOException {
        try (Stream<Path> files = Files.walk(from)) {
            for (Path file : files.toList()) {
                Path copy = to.resolve(from.relativize(file));
                if (Files.isDirectory(file)) {
                    Files.createDirectories(copy);
                } else {
                    Files.copy(file, copy, StandardCopyOption.COPY_ATTRIBUTES);
                }
            }
        }
    }

    /** Reads a folder and a script from each two lines, and opens that database for the script alone. */
    static final class OtherProcess {
        private OtherProcess() {}

        public static void main(String[] arguments) throws IOException {
            BufferedReader lines = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
            for (String folder = lines.readLine(); folder != null; folder = lines.readLine()) {
                try {
                    Sql.standardOutput().println(Sql.run(Path.of(folder), lines.readLine()));
                } catch (DatabaseException failure) {
                    Sql.standardOutput().println(failure.getMessage().replace('\n', ' '));
                }
            }
        }
    }
}
