package dev.tenon.io;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The operating system's locks on byte ranges of one file, through the one channel that this process may have open to it. */
final class ByteRangeLocks implements AutoCloseable {
    private final Path file;
    private final boolean writable;

    /** Null if the file does not exist and cannot be created. */
    private @Nullable FileChannel channel;

    private @Nullable Object fileKey;

    /** Without write permission, only shared locks can be taken. */
    ByteRangeLocks(Path file, boolean writable) throws IOException {
        this.file = file;
        this.writable = writable;
        open();
    }

    boolean isWritable() {
        return writable;
    }

    boolean hasFile() {
        return channel != null;
    }

    /** If the file was deleted or replaced, switches to the one that other processes will open, loses all locks, and returns true. */
    boolean reopenIfReplaced() throws IOException {
        if (Objects.equals(fileKey, OwnerRecord.fileKey(file))) {
            return false;
        }
        FileChannel old = requireNonNull(channel);
        open();
        old.close();
        return true;
    }

    /** Null if the range is locked. Unlike a blocking lock, this does not close the channel when the thread is interrupted. */
    @Nullable
    FileLock tryLock(long position, long bytes, boolean shared) throws IOException {
        try {
            return requireNonNull(channel).tryLock(position, bytes, shared);
        } catch (OverlappingFileLockException heldElsewhereInThisJvm) {
            return null;
        }
    }

    /** Whether any process holds a lock in the range. */
    boolean isLocked(long position, long bytes) throws IOException {
        if (bytes == 0) {
            return false;
        }
        try (FileLock probe = tryLock(position, bytes, false)) {
            return probe == null;
        }
    }

    static void release(@Nullable FileLock lock) throws IOException {
        if (lock != null && lock.isValid()) {
            lock.release();
        }
    }

    @Override
    public void close() throws IOException {
        if (channel != null) {
            channel.close();
        }
    }

    private void open() throws IOException {
        if (writable) {
            channel = FileChannel.open(
                    file, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
        } else if (Files.exists(file)) {
            channel = FileChannel.open(file);
        }
        fileKey = OwnerRecord.fileKey(file);
    }
}
