package dev.tenon.io;

import static java.util.Objects.requireNonNull;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import java.io.IOException;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The inter-process lock of a folder, for one writer and any number of concurrent readers. Thread-safe.
 *
 * <p>Each role is held in two ways, and other processes respect either. A lock on a byte of the file reaches other machines and
 * containers, but POSIX drops it when the process closes any descriptor of that file, as a copy of the folder does. An
 * {@link OwnerRecord} survives that, but can be checked only on its own machine. Both end with the process.
 *
 * <p>The writer's record is also its fencing token. A new writer removes the records of all earlier ones, so one that
 * has lost both holds learns from {@link #isWriter} that it was replaced.
 *
 * <p>Readers pin the files that the writer must not delete: see {@link FilePins}.
 */
public final class LockFile implements AutoCloseable {
    private static final String WRITER = "writer";
    private static final long WRITER_BYTE = 0;

    /** Locked around each attempt on the writer's byte, so that no other process takes that byte while its owner renews it. */
    private static final long GUARD_BYTE = 65;

    private final Path file;
    private final Path folder;
    private final ByteRangeLocks locks;
    private final FilePins pins;
    private @Nullable FileLock writing;
    private @Nullable OwnerRecord writerRecord;

    public LockFile(String path) {
        this(Path.of(path));
    }

    private LockFile(Path file) {
        this(file, Files.isWritable(Files.exists(file) ? file : requireNonNull(file.getParent())));
    }

    LockFile(Path file, boolean writable) {
        this.file = file;
        this.folder = requireNonNull(file.getParent());
        try {
            this.locks = new ByteRangeLocks(file, writable);
        } catch (IOException e) {
            throw failure("open", e);
        }
        this.pins = new FilePins(folder, locks);
    }

    /** Becomes the writer with a new fencing token, unless another is the writer. */
    public synchronized boolean tryBecomeWriter() {
        if (!locks.isWritable()) {
            throw new TenonException(ErrorCode.INPUT_OUTPUT, "Cannot write \"" + file + "\": permission denied");
        }
        try {
            stopWriting();
            followFile();
            try (FileLock guard = locks.tryLock(GUARD_BYTE, 1, false)) {
                writing = guard == null || OwnerRecord.isAnyHeld(folder, WRITER)
                        ? null
                        : locks.tryLock(WRITER_BYTE, 1, false);
            }
            if (writing == null) {
                return false;
            }
            // Made before the others are listed: of two that get this far at once, one at least removes the other's.
            OwnerRecord own = new OwnerRecord(folder, WRITER);
            writerRecord = own;
            for (Path record : OwnerRecord.list(folder, WRITER)) {
                if (!own.path().equals(record)) {
                    Files.deleteIfExists(record);
                }
            }
            return true;
        } catch (IOException e) {
            throw failure("lock", e);
        }
    }

    /** Whether this instance became the writer, and no other has since. */
    public synchronized boolean isWriter() {
        return writerRecord != null && writerRecord.exists();
    }

    /** Locks the writer's byte again, in case the system has dropped it. False if this is no longer the writer. */
    public synchronized boolean renew() {
        if (!isWriter()) {
            return false;
        }
        try {
            followFile();
            try (FileLock guard = locks.tryLock(GUARD_BYTE, 1, false)) {
                if (guard == null) {
                    return true;
                }
                ByteRangeLocks.release(writing);
                writing = locks.tryLock(WRITER_BYTE, 1, false);
                return writing != null;
            }
        } catch (IOException e) {
            throw failure("lock", e);
        }
    }

    public synchronized void stopWriting() {
        OwnerRecord record = writerRecord;
        writerRecord = null;
        try (record) {
            ByteRangeLocks.release(writing);
        } catch (IOException e) {
            throw failure("unlock", e);
        }
    }

    /** Pins all files. Waits at most for one call of {@link #unpinned} by the writer. */
    public synchronized void pinAll() {
        try {
            pins.pinAll();
        } catch (IOException e) {
            throw failure("lock", e);
        }
    }

    /** Pins these files and, where possible, no others. */
    public synchronized void pin(Set<String> files) {
        try {
            pins.pin(files);
        } catch (IOException e) {
            throw failure("lock", e);
        }
    }

    /** Those of the files that no reader has pinned, and that the writer may delete if the manifest no longer lists them. */
    public synchronized Set<String> unpinned(Set<String> files) {
        try {
            return pins.unpinned(files);
        } catch (IOException e) {
            throw failure("lock", e);
        }
    }

    @Override
    public synchronized void close() {
        try (locks;
                pins) {
            stopWriting();
        } catch (IOException e) {
            throw failure("close", e);
        }
    }

    private void followFile() throws IOException {
        if (locks.reopenIfReplaced()) {
            pins.relock();
        }
    }

    private TenonException failure(String action, IOException cause) {
        return LocalFileStore.failure(action, file.toString(), cause);
    }
}
