package dev.tenon.io;

import static java.util.Objects.requireNonNull;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Lets processes agree on a folder, through locks on two bytes of a file: one for the only writer, and one that readers
 * share. The system frees both when a process dies. A process opens a file once, since closing any of its channels to it
 * would free them too. One thread at a time.
 */
public final class LockFile implements AutoCloseable {
    private static final long WRITER = 0;
    private static final long READERS = 1;
    private static final long RETRY_NANOS = 100_000;

    private final String path;

    /** Null in a folder that has no such file and cannot get one, and so has no writer. */
    private final @Nullable FileChannel channel;

    private final boolean writable;
    private @Nullable FileLock reading;
    private @Nullable FileLock writing;

    public LockFile(String path) {
        Path file = Path.of(path);
        this.path = path;
        this.writable = Files.isWritable(Files.exists(file) ? file : requireNonNull(file.getParent()));
        try {
            if (writable) {
                channel = FileChannel.open(
                        file, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
            } else {
                channel = Files.exists(file) ? FileChannel.open(file) : null;
            }
        } catch (IOException e) {
            throw LocalFileStore.failure("open", path, e);
        }
    }

    /** Makes this process the writer until the file is closed, unless another is. */
    public boolean tryBecomeWriter() {
        if (!writable) {
            throw new TenonException(ErrorCode.INPUT_OUTPUT, "Cannot write \"" + path + "\": permission denied");
        }
        if (writing == null) {
            writing = tryLock(WRITER, false);
        }
        return writing != null;
    }

    /** Waits at most for a look of {@link #hasReaders}. */
    public void startReading() {
        while (channel != null && reading == null) {
            reading = tryLock(READERS, true);
            if (reading == null) {
                LockSupport.parkNanos(RETRY_NANOS);
            }
        }
    }

    public void stopReading() {
        release(reading);
        reading = null;
    }

    /** Whether any process is reading, this one included. */
    public boolean hasReaders() {
        FileLock alone = reading == null ? tryLock(READERS, false) : null;
        release(alone);
        return alone == null;
    }

    @Override
    public void close() {
        try {
            if (channel != null) {
                channel.close();
            }
        } catch (IOException e) {
            throw LocalFileStore.failure("close", path, e);
        }
    }

    /** Unlike a lock that waits, this does not close the channel when its thread is interrupted. */
    private @Nullable FileLock tryLock(long position, boolean shared) {
        try {
            return requireNonNull(channel).tryLock(position, 1, shared);
        } catch (OverlappingFileLockException heldByAnotherClassLoader) {
            return null;
        } catch (IOException e) {
            throw LocalFileStore.failure("lock", path, e);
        }
    }

    private void release(@Nullable FileLock lock) {
        try {
            if (lock != null) {
                lock.release();
            }
        } catch (IOException e) {
            throw LocalFileStore.failure("unlock", path, e);
        }
    }
}
