package dev.tenon.testing;

import dev.tenon.cluster.task.ShuffleBlock;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A temporary file of shuffle blocks, which keeps those of a {@link SimulatedCluster} off the heap. */
final class BlockFile implements AutoCloseable {
    private final Path path;
    private final RandomAccessFile file;

    /** The place of one block in the file. */
    record Entry(int partition, long position, int length) {}

    BlockFile() {
        try {
            path = Files.createTempFile("tenon-shuffle", null);
            file = new RandomAccessFile(path.toFile(), "rw");
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    synchronized Entry append(ShuffleBlock block) {
        try {
            long position = file.length();
            file.seek(position);
            file.write(block.bytes());
            return new Entry(block.partition(), position, block.bytes().length);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    synchronized byte[] read(Entry entry) {
        try {
            byte[] bytes = new byte[entry.length()];
            file.seek(entry.position());
            file.readFully(bytes);
            return bytes;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    @Override
    public void close() {
        try {
            file.close();
            Files.deleteIfExists(path);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
