package dev.tenon.storage;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.io.LocalFileStore;
import dev.tenon.io.LockFile;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Holds the files of temporary tables until it is closed. Its process holds a lock in it, so that one without is a killed process's. */
public final class ScratchFolder implements AutoCloseable {
    private static final String PREFIX = "tenon-tables-";

    /** Trying the lock of one of these would drop the system's lock, which is all that another container can see. */
    private static final Set<Path> OPEN_HERE = ConcurrentHashMap.newKeySet();

    /** Time enough for the maker of a folder to take its lock. */
    private static final long MIN_LEFTOVER_MILLIS = 10_000;

    private final Path path;
    private final LockFile lock;
    private final DataFolder data;

    ScratchFolder(Path parent) {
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
        data = new DataFolder(new LocalFileStore(false), path.toString(), true);
    }

    /** Removes what killed processes left. A folder that cannot be removed is another user's. */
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
        DataFolder files = new DataFolder(new LocalFileStore(false), folder.toString(), true);
        files.discardAllBut(Set.of());
        files.sweep(name -> false);
        lock.close();
        Stream.of(folder.resolve(DatabaseFolder.LOCK), folder).map(Path::toFile).forEach(File::delete);
    }
}
