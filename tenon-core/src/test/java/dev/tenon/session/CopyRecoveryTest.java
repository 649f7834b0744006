package dev.tenon.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.format.Tables;
import dev.tenon.io.FileStore;
import dev.tenon.io.LocalFileStore;
import dev.tenon.testing.InterceptedDisk;
import dev.tenon.testing.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** COPY among links, kills, readers and other COPYs. */
class CopyRecoveryTest extends FolderFixture {
    private static final Set<String> CHANGES = Set.of("create", "createFolder", "move", "delete", "sync");
    private static final Map<String, String> BY_K = Map.of("partition_by", "k");
    private static final String NO_ROWS = "COPY (SELECT 1 AS k, 1 AS n WHERE false) TO '@/out' (PARTITION_BY k)";

    private static final class Killed extends Error {
        private static final long serialVersionUID = 1L;
    }

    @Test
    void nothingOutsideTheTargetIsRemoved() throws IOException {
        Path kept = write("archive/j=1/a.csv", "n\n1\n");
        link("out/k=1", "../archive");
        assertRefused("COPY (SELECT 1 AS k, 2 AS n) TO '@/out' (PARTITION_BY k)", "is a link");
        assertRefused("COPY (SELECT 1 AS k, 1 AS j, 2 AS n) TO '@/out' (PARTITION_BY (k, j))", "is a link");
        assertThat(folder.resolve("out").toFile().list()).containsExactly("k=1");

        link("out/k=2/deep/folder", "../../../archive");
        link("out/k=2/data_0.csv", kept.toString());
        run("COPY (SELECT 2 AS k, 2 AS n) TO '@/out' (PARTITION_BY k)");
        assertThat(run("FROM '@/out/k=2'")).containsExactly("2 | 2");
        assertThat(kept).hasContent("n\n1\n");
    }

    @Test
    void theFolderOfOneFileIsSyncedAfterItsRename() throws IOException {
        Path target = place("out/a.csv");
        List<String> synced = new ArrayList<>();
        FileStore store = watched((method, path) -> {
            if (method.equals("sync") && Files.exists(target)) {
                synced.add(path);
            }
        });
        Tables.copy(Tables.open(write("in.csv", "n\n1\n")), store, target, Map.of());
        assertThat(synced).containsExactly(target.getParent().toRealPath().toString());
    }

    @Test
    void aKillAtAnyStepLeavesOldOrNewOrARefusalAndTheNextCopyRecovers() throws IOException {
        Path source = write("new.csv", "k,n\n1,10\n3,30\n");
        List<String> oldRows = List.of("1 | 1", "5 | 1", "2 | 2");
        List<String> newRows = List.of("10 | 1", "2 | 2", "30 | 3");
        int refusals = 0;
        boolean killed = true;
        for (int step = 1; killed; step++) {
            folder = Files.createDirectory(source.resolveSibling("step" + step));
            write("out/k=1/data_0.csv", "n\n1\n");
            write("out/k=1/more.csv", "n\n5\n");
            write("out/k=2/data_0.csv", "n\n2\n");
            killed = copyUntilKilled(source, step);
            List<String> rows = oldRows;
            if (Files.exists(folder.resolve("out/.tenon-journal"))) {
                refusals++;
                for (String path : List.of("out", "out/*/*.csv", "out/k=1", "out/k=2/data_0.csv")) {
                    assertRefused("FROM '@/" + path + "'", "run a COPY with PARTITION_BY to that folder");
                }
                assertRefused("COPY (SELECT 1 AS n, 1 AS j) TO '@/out/k=2' (PARTITION_BY j)", "was interrupted");
                assertRefused("COPY (SELECT 1 AS n) TO '@/out/k=2/data_0.csv'", "was interrupted");
                // The recovery is killed too.
                copyUntilKilled(source, 4 + step % 4);
            } else {
                rows = run("FROM '@/out'");
                assertThat(rows).as("after step %d", step).isIn(oldRows, newRows);
            }
            run(step % 2 == 0 ? NO_ROWS : "COPY (FROM '@/out') TO '@/out' (PARTITION_BY k)");
            assertThat(run("FROM '@/out'")).as("after step %d", step).isEqualTo(rows);
            try (Stream<Path> left = Files.walk(folder)) {
                assertThat(left).noneMatch(path -> path.getFileName().toString().startsWith("."));
            }
        }
        assertThat(refusals).isGreaterThan(5);
        assertThat(run("FROM '@/out'")).isEqualTo(newRows);
    }

    @Test
    void aCopyBetweenTheListingsOfTwoPartitionsDoesNotMixThem() {
        String copy = "COPY (SELECT %d AS edition, range AS k FROM range(%d)) TO '@/out' (PARTITION_BY k)";
        run(copy.formatted(1, 2));
        AtomicInteger listings = new AtomicInteger();
        FileStore store = watched((method, path) -> {
            if (method.equals("list") && listings.incrementAndGet() == 2) {
                run(copy.formatted(2, 3));
            }
        });
        assertThat(Tables.rows(Tables.in(store).open(at("@/out"), Tables.ENVIRONMENT)))
                .containsExactly("2 | 0", "2 | 1", "2 | 2");
    }

    @Test
    void filesThatKeepArrivingDoNotMakeAFolderUnreadable() throws IOException {
        write("logs/0.csv", "n\n0\n");
        AtomicInteger listings = new AtomicInteger();
        FileStore store = watched((method, path) -> {
            if (method.equals("list")) {
                run("COPY (SELECT %1$d AS n) TO '@/logs/%1$d.csv'".formatted(listings.incrementAndGet()));
            }
        });
        assertThat(Tables.rows(Tables.in(store).open(at("@/logs"), Tables.ENVIRONMENT)))
                .containsExactly("0", "1", "2");
    }

    @Test
    void copiesAtOnceCommitOneAtATime() {
        IntStream.range(0, 4)
                .mapToObj(writer -> CompletableFuture.runAsync(
                        () -> Sql.run(
                                database.openSession(),
                                at(
                                        "COPY (SELECT %1$d AS writer, if(range < 5, range, 10 + %1$d) AS k FROM range(6)) TO '@/out' (PARTITION_BY k)"
                                                .formatted(writer))),
                        work -> new Thread(work).start()))
                .toList()
                .forEach(CompletableFuture::join);
        assertThat(run("SELECT k < 5, count(*), count(DISTINCT writer) FROM '@/out' GROUP BY ALL ORDER BY 1"))
                .containsExactly("false | 4 | 4", "true | 5 | 1");
        assertThat(folder.resolve("out").toFile().list()).hasSize(9);
    }

    /** Under a new path and without its file, the lock is known to neither the JVM nor the system. */
    @Test
    @EnabledOnOs(OS.LINUX)
    void aLockOutlastsTheSystemsLock() throws IOException {
        FileStore disk = new LocalFileStore(false);
        Path file = place("out/.lock");
        FileStore.Lock lock = disk.tryLock(file.toString()).orElseThrow();
        try (lock) {
            Files.delete(file);
            Files.move(folder.resolve("out"), folder.resolve("moved"));
            assertThat(disk.tryLock(at("@/moved/.lock"))).isEmpty();
        }
        disk.tryLock(at("@/moved/.lock")).orElseThrow().close();
        assertThat(folder.resolve("moved")).isEmptyDirectory();
    }

    @Test
    void aQueryMayReadItsOwnTarget() {
        run("COPY (SELECT range AS n, range % 2 AS k FROM range(4)) TO '@/out' (FORMAT parquet, PARTITION_BY k)");
        run("COPY (SELECT n + 10 AS n, 1 - k AS k FROM '@/out') TO '@/out' (FORMAT parquet, PARTITION_BY k)");
        assertThat(run("FROM '@/out' ORDER BY n")).containsExactly("10 | 1", "11 | 0", "12 | 1", "13 | 0");
    }

    @Test
    void aJournalMovesNothingOutsideItsFolder() throws IOException {
        String staging = ".tenon-copy-00000000-0000-0000-0000-000000000000";
        Path kept = write("kept.csv", "n\n1\n");
        write("out/" + staging + "/old-0", "");
        write("out/.tenon-journal", staging + "\0../kept.csv\0");
        assertRefused(NO_ROWS, "does not fit its folder");
        assertThat(kept).hasContent("n\n1\n");
    }

    /** From the given change on, the disk takes no more, as if the process had died. Tells whether it came to that. */
    private boolean copyUntilKilled(Path source, int step) {
        AtomicInteger changes = new AtomicInteger();
        FileStore store = watched((method, path) -> {
            if (CHANGES.contains(method) && changes.incrementAndGet() >= step) {
                throw new Killed();
            }
        });
        try {
            Tables.copy(Tables.open(source), store, folder.resolve("out"), BY_K);
            return false;
        } catch (Killed expected) {
            return true;
        }
    }

    /** The disk, which tells of each call's method and path before it is made. */
    private static FileStore watched(BiConsumer<String, String> watcher) {
        return InterceptedDisk.of(watcher, result -> result);
    }
}
