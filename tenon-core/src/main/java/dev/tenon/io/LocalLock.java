package dev.tenon.io;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HexFormat;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * An exclusive operating-system lock on an empty file, which is deleted on release. Another process may have opened the file
 * just before that, so the releaser writes a byte into the deleted file: a lock on a file that is not empty is void.
 *
 * <p>POSIX drops the lock when its process copies the folder, so an {@link OwnerRecord} beside the file holds it too.
 */
record LocalLock(Path file, FileChannel channel, OwnerRecord owner) implements FileStore.Lock {
    /** The files locked in this JVM. They must not be opened again, since closing a second channel would drop the lock. */
    private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

    /** The path must be the file's real one. */
    static Optional<FileStore.Lock> tryLock(Path file) throws IOException {
        if (!HELD.add(file)) {
            return Optional.empty();
        }
        FileChannel channel = null;
        boolean locked = false;
        try {
            channel = FileChannel.open(
                    file, StandardOpenOption.CREATE, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS);
            Path folder = requireNonNull(file.getParent());
            String role = "lock"
                    + HexFormat.of().toHexDigits(file.getFileName().toString().hashCode());
            if (channel.tryLock() == null || channel.size() > 0 || OwnerRecord.isAnyHeld(folder, role)) {
                return Optional.empty();
            }
            for (Path abandoned : OwnerRecord.list(folder, role)) {
                Files.deleteIfExists(abandoned);
            }
            LocalLock lock = new LocalLock(file, channel, new OwnerRecord(folder, role));
            locked = true;
            return Optional.of(lock);
        } catch (OverlappingFileLockException heldByAnotherClassLoader) {
            return Optional.empty();
        } finally {
            if (!locked) {
                release(file, channel);
            }
        }
    }

    @Override
    public void close() {
        // A channel closes when an interrupted thread writes to it.
        boolean interrupted = Thread.interrupted();
        try (owner) {
            Files.deleteIfExists(file);
            channel.write(ByteBuffer.allocate(1));
        } catch (IOException e) {
            // The lock is released all the same, and its next holder removes the file.
        } finally {
            release(file, channel);
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private static void release(Path file, @Nullable FileChannel channel) {
        try {
            if (channel != null) {
                channel.close();
            }
        } catch (IOException e) {
            throw LocalFileStore.failure("unlock", file.toString(), e);
        } finally {
            HELD.remove(file);
        }
    }
}
