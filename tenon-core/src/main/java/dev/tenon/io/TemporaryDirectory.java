package dev.tenon.io;

import java.io.EOFException;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.stream.Stream;

/**
 * Temporary files in a local folder. The operating system removes each when it is closed, even by the death of the
 * process: on Unix it loses its name as soon as it is open, and Windows lets nobody else delete it meanwhile. So a file
 * of ours that can be seen and deleted was left by a process killed between creating and opening it.
 */
public record TemporaryDirectory(Path folder) implements TemporaryFiles {
    private static final String PREFIX = "tenon-";
    private static final String SUFFIX = ".spill";

    @Override
    public TemporaryFile create() throws IOException {
        Path path = Files.createTempFile(Files.createDirectories(folder), PREFIX, SUFFIX);
        // CREATE, because another process may have just removed it as a leftover.
        return new Open(FileChannel.open(
                path,
                StandardOpenOption.CREATE,
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE,
                LinkOption.NOFOLLOW_LINKS));
    }

    @Override
    public String location() {
        return folder.toString();
    }

    /** Removes what killed processes left. A file that cannot be removed is another user's, or in use. */
    public void removeLeftovers() {
        File[] leftovers =
                folder.toFile().listFiles((parent, name) -> name.startsWith(PREFIX) && name.endsWith(SUFFIX));
        if (leftovers != null) {
            Stream.of(leftovers).forEach(File::delete);
        }
    }

    private record Open(FileChannel channel) implements TemporaryFile {
        @Override
        public void write(long position, byte[] bytes, int length) throws IOException {
            // A channel closes when an interrupted thread touches it, and this thread may be spilling for another
            // query.
            boolean interrupted = Thread.interrupted();
            try {
                ByteBuffer buffer = ByteBuffer.wrap(bytes, 0, length);
                while (buffer.hasRemaining()) {
                    channel.write(buffer, position + buffer.position());
                }
            } finally {
                if (interrupted) {
                    Thread.currentThread().interrupt();
                }
            }
        }

        @Override
        public void read(long position, byte[] bytes, int length) throws IOException {
            ByteBuffer buffer = ByteBuffer.wrap(bytes, 0, length);
            while (buffer.hasRemaining()) {
                if (channel.read(buffer, position + buffer.position()) < 0) {
                    throw new EOFException("it is shorter than what was written to it");
                }
            }
        }

        @Override
        public void close() throws IOException {
            channel.close();
        }
    }
}
