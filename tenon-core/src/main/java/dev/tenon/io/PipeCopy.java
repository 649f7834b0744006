package dev.tenon.io;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * All that came through a pipe, in a temporary file, because readers sample their input and split it among threads. The file has no
 * name, so its space is freed when the copy is collected or the process ends, however it does.
 */
final class PipeCopy implements InputFile {
    private static final int FILE_TYPE = 0xF000;
    private static final int PIPE = 0x1000;
    /** The copies of pipes without a name, such as standard input, by inode. Nothing can write to one again, so it is kept for later statements. */
    private static final Map<Object, PipeCopy> ANONYMOUS = new ConcurrentHashMap<>();

    private final String path;
    private final RandomAccessFile bytes;
    private final long size;

    private PipeCopy(String path, Path pipe) {
        this.path = path;
        try (InputStream input = new FileInputStream(pipe.toFile())) {
            Path file = Files.createTempFile("tenon-pipe-", "");
            try {
                bytes = new RandomAccessFile(file.toFile(), "rw");
            } finally {
                Files.delete(file);
            }
            size = input.transferTo(Channels.newOutputStream(bytes.getChannel()));
        } catch (IOException e) {
            throw LocalFileStore.failure("copy the pipe", path, e);
        }
    }
    /** Waits for the end of the pipe. Empty if the path is not one. */
    static Optional<PipeCopy> of(String path, Path file, boolean isAnonymous) {
        Map<String, Object> status;
        try {
            status = Files.readAttributes(file, "unix:mode,ino");
        } catch (IOException notThere) {
            return Optional.empty();
        }
        if (!(status.get("mode") instanceof Integer mode) || (mode & FILE_TYPE) != PIPE) {
            return Optional.empty();
        }
        return Optional.of(
                isAnonymous
                        ? ANONYMOUS.computeIfAbsent(status.get("ino"), inode -> new PipeCopy(path, file))
                        : new PipeCopy(path, file));
    }

    long size() {
        return size;
    }

    @Override
    public synchronized void read(long position, byte[] target, int offset, int length) {
        try {
            bytes.seek(position);
            bytes.readFully(target, offset, length);
        } catch (IOException e) {
            throw LocalFileStore.failure("read", path, e);
        }
    }

    @Override
    public void close() {
        // All readers share the one file.
    }
}
