package dev.tenon.storage;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.io.LocalFileStore;
import dev.tenon.io.LockFile;
import dev.tenon.memory.MemoryCache;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * A folder for the files of temporary tables, deleted on close. Its process holds a lock in it, so an unlocked one was left
 * by a killed process.
 */
public final class ScratchFolder implements AutoCloseable {
    private static final String PREFIX = "tenon-tables-";

    /** This JVM's own folders. Probing their locks would drop the POSIX lock, which is all that another container can see. */
    private static final Set<Path> OPEN_HERE = ConcurrentHashMap.newKeySet();

    /** The age below which a folder is left alone, since its creator may not have locked it yet. */
    private static final long MIN_LEFTOVER_MILLIS = 10_000;

    private final Path path;
    private final LockFile lock;
    private final DataFolder data;

    ScratchFolder(Path parent, MemoryCache cache) {
        try {
            path = Files.createTempDirectory(Files.createDirectories(parent), PREFIX)
                    .toRealPath();
        } catch (IOException e) {
            throw new TenonException(
                    ErrorCode.INPUT_OUTPUT,
                    "Cannot make a folder for temporary tables in " + parent + "; change temp_directory",
                    e);
        }
        OPEN_HERE.add(path);
        lock = new LockFile(path.resolve(DatabaseFolder.LOCK).toString());
        lock.tryBecomeWriter();
        data = new DataFolder(new LocalFileStore(false), path.toString(), true, cache);
    }

    /** Deletes the folders of killed processes. One that cannot be deleted belongs to another user, and is skipped. */
    public static synchronized void removeLeftovers(Path parent) {
        File[] folders = parent.toFile().listFiles((unused, name) -> name.startsWith(PREFIX));
        for (File folder : folders == null ? new File[0] : folders) {
            try {
                if (Files.isDirectory(folder.toPath(), LinkOption.NOFOLLOW_LINKS)
                        && !OPEN_HERE.contains(folder.toPath().toRealPath())
                        && System.currentTimeMillis() - folder.lastModified() > MIN_LEFTOVER_MILLIS) {
                    removeIfUnlocked(folder.toPath());
                }
            } catch (IOException | TenonException notOurs) {
                // Whoever may remove it will, at their next start.
            }
        }
    }

    DataFolder data() {
        return data;
    }

    @Override
    public void close() {
        remove(path, lock);
        OPEN_HERE.remove(path);
    }

    private static void removeIfUnlocked(Path folder) {
        try (LockFile lock = new LockFile(folder.resolve(DatabaseFolder.LOCK).toString())) {
            if (lock.tryBecomeWriter()) {
                remove(folder, lock);
            }
        }
    }

    private static void remove(Path folder, LockFile lock) {
        DataFolder files = new DataFolder(new LocalFileStore(false), folder.toString(), true, MemoryCache.STANDALONE);
        files.discardAllBut(Set.of());
        files.sweep();
        lock.close();
        Stream.of(folder.resolve(DatabaseFolder.LOCK), folder).map(Path::toFile).forEach(File::delete);
    }
}
