package dev.tenon.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.io.LocalFileStore;
import dev.tenon.testing.Sql;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A reader keeps the files that it can still need, and no others. Each {@link WatchedDatabase} opens the folder by itself, and so
 * stands for a process.
 */
class PinnedFilesTest {
    private static final int BUCKETS = 8;

    /** More than a result buffers, so that it still needs its files. */
    private static final int ROWS = 200_000;

    @TempDir
    Path folder;

    private WatchedDatabase reader;

    @BeforeEach
    void createTables() {
        write("CREATE TABLE t DISTRIBUTED BY RANDOM BUCKETS %d AS FROM range(100)".formatted(BUCKETS));
        write("CREATE TABLE u AS SELECT 0 AS n");
        reader = open();
        reader.set("memory_limit = '4MB'", "threads = 1");
    }

    @AfterEach
    void close() {
        reader.close();
    }

    @Test
    void anOpenResultKeepsOnlyItsOwnTableUnderOneWriterAfterAnother() {
        fillTable();
        try (Result streaming = reader.start("FROM t")) {
            overwriteSmallTable();
            assertThat(Sql.files(folder)).hasSize(BUCKETS + 1);
            write("CREATE OR REPLACE TABLE t AS SELECT 1");
            write("UPDATE u SET n = 9");
            assertThat(Sql.files(folder)).hasSize(BUCKETS + 2);
            assertThat(Sql.rows(streaming)).hasSize(ROWS);
        }
        write("DROP TABLE u");
        assertThat(Sql.files(folder)).hasSize(1);
    }

    @Test
    void anIdleTransactionKeepsItsSnapshotAndNoLaterVersion() {
        reader.run("BEGIN");
        reader.run("SELECT 1");
        overwriteSmallTable();
        assertThat(Sql.files(folder)).hasSize(BUCKETS + 2);
        assertThat(reader.run("FROM u")).containsExactly("0");
    }

    @Test
    void aResultFromBeforeItsProcessBecameTheWriterKeepsOnlyItsOwnTable() {
        fillTable();
        try (Result streaming = reader.start("FROM t")) {
            write("DROP TABLE t");
            IntStream.range(0, 3).forEach(n -> reader.runInNewSession("UPDATE u SET n = " + n));
            assertThat(Sql.files(folder)).hasSize(BUCKETS + 1);
            assertThat(Sql.rows(streaming)).hasSize(ROWS);
        }
        assertThat(Sql.files(folder)).hasSize(1);
    }

    @Test
    void becomingTheWriterFreesNoTemporaryTableThatIsBeingRead() {
        reader.run("CREATE TEMP TABLE mine DISTRIBUTED BY RANDOM BUCKETS 2 AS FROM range(" + ROWS + ")");
        try (Result streaming = reader.start("FROM mine")) {
            reader.run("UPDATE u SET n = 1");
            assertThat(Sql.rows(streaming)).hasSize(ROWS);
        }
        assertThat(reader.run("SELECT count(*) FROM mine WHERE range % 2 = 0"))
                .containsExactly(Integer.toString(ROWS / 2));
    }

    @Test
    void anUnreadListingKeepsNoFile() {
        try (Result listing = reader.start("SHOW TABLES")) {
            write("DROP TABLE t");
            assertThat(Sql.files(folder)).hasSize(1);
            assertThat(Sql.rows(listing)).containsExactly("t", "u");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aReaderWhoseRecordIsDamagedOrGoneLosesNoFile(boolean gone) throws IOException {
        reader.run("BEGIN");
        reader.run("SELECT 1");
        Path record = folder.toFile()
                .listFiles((parent, name) -> name.startsWith(".tenon-reader"))[0]
                .toPath();
        Files.writeString(record, "1\nnothing");
        if (gone) {
            Files.delete(record);
        }
        overwriteSmallTable();
        assertThat(reader.run("FROM u")).containsExactly("0");
    }

    /** A reader of the release with format 1 holds only byte 1. */
    @Test
    void aReaderWithoutARecordKeepsAllFiles() throws IOException {
        List<String> before = Sql.files(folder);
        try (FileChannel channel = FileChannel.open(folder.resolve("tenon.lock"))) {
            assertThat(channel.tryLock(1, 1, true)).isNotNull();
            overwriteSmallTable();
            assertThat(Sql.files(folder)).containsAll(before);
        }
        write("DROP TABLE t");
        assertThat(Sql.files(folder)).hasSize(1);
    }

    @Test
    @Tag("slow")
    void aKilledReaderKeepsNoFile() throws IOException, InterruptedException {
        Process process = Sql.start(TransactionTest.Remote.class, folder.toString());
        try (WatchedDatabase writer = open();
                BufferedReader answers = process.inputReader(StandardCharsets.UTF_8);
                PrintStream commands = new PrintStream(process.getOutputStream(), true, StandardCharsets.UTF_8)) {
            commands.println("BEGIN; SELECT 1");
            assertThat(answers.readLine()).isEqualTo("done");
            IntStream.range(0, 3).forEach(n -> writer.run("UPDATE u SET n = " + n));
            assertThat(Sql.files(folder)).hasSize(BUCKETS + 2);
            process.destroyForcibly().waitFor();
            writer.run("DROP TABLE t");
            assertThat(Sql.files(folder)).hasSize(1);
        } finally {
            process.destroyForcibly();
        }
    }

    private void fillTable() {
        write("INSERT OVERWRITE t FROM range(" + ROWS + ")");
    }

    private void overwriteSmallTable() {
        IntStream.rangeClosed(1, 3).forEach(n -> write("INSERT OVERWRITE u VALUES (" + n + ")"));
    }

    private void write(String sql) {
        try (WatchedDatabase writer = open()) {
            writer.run(sql);
        }
    }

    private WatchedDatabase open() {
        return new WatchedDatabase(new LocalFileStore(false), folder);
    }
}
