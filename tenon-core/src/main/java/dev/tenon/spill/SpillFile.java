package dev.tenon.spill;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.io.TemporaryFile;
import dev.tenon.io.TemporaryFiles;
import dev.tenon.vector.Batch;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * The single temporary file of a statement or in-memory table, shared by all its runs and partitions. It is created at
 * the first write, and the space of freed batches is reused. Thread-safe.
 */
public final class SpillFile implements AutoCloseable {
    /** Space is allocated in multiples of this, so that freed extents are likely to be reused. */
    private static final int BLOCK_BYTES = 512;

    private final TemporaryFiles files;
    /** The free list: the offsets of free extents, by their size. */
    private final NavigableMap<Long, Deque<Long>> freeExtents = new TreeMap<>();

    private final Queue<byte[]> buffers = new ConcurrentLinkedQueue<>();
    private @Nullable TemporaryFile file;
    private long end;
    private boolean closed;

    /** The location of one batch in the file. */
    public record Extent(long position, int length) {}

    public SpillFile(TemporaryFiles files) {
        this.files = files;
    }

    public Extent write(Batch batch) {
        BatchCodec codec = new BatchCodec(borrowBuffer(0));
        codec.write(batch);
        try {
            Extent extent = new Extent(allocate(roomFor(codec.length())), codec.length());
            open().write(extent.position(), codec.bytes(), extent.length());
            recycle(codec.bytes());
            return extent;
        } catch (IOException failure) {
            throw error("write", failure);
        }
    }

    /** The batch borrows nothing. */
    public Batch read(Extent extent) {
        byte[] buffer = borrowBuffer(extent.length());
        try {
            open().read(extent.position(), buffer, extent.length());
        } catch (IOException failure) {
            throw error("read", failure);
        }
        Batch batch = new BatchCodec(buffer).read();
        recycle(buffer);
        return batch;
    }

    public synchronized void free(Extent extent) {
        addFreeExtent(extent.position(), roomFor(extent.length()));
    }

    public synchronized boolean isClosed() {
        return closed;
    }

    @Override
    public synchronized void close() {
        closed = true;
        buffers.clear();
        try {
            if (file != null) {
                file.close();
            }
        } catch (IOException failure) {
            throw error("close", failure);
        }
    }

    private synchronized TemporaryFile open() throws IOException {
        if (closed) {
            throw new TenonException(
                    ErrorCode.CLOSED, "The rows being read had spilled to disk, and their database is closed");
        }
        if (file == null) {
            file = files.create();
        }
        return file;
    }

    private synchronized long allocate(long size) {
        Map.Entry<Long, Deque<Long>> fitting = freeExtents.ceilingEntry(size);
        if (fitting == null) {
            end += size;
            return end - size;
        }
        long position = fitting.getValue().pop();
        if (fitting.getValue().isEmpty()) {
            freeExtents.remove(fitting.getKey());
        }
        addFreeExtent(position + size, fitting.getKey() - size);
        return position;
    }

    private void addFreeExtent(long position, long size) {
        if (size > 0) {
            freeExtents.computeIfAbsent(size, unused -> new ArrayDeque<>()).push(position);
        }
    }

    /** Pooled buffers are not counted against the memory limit, so one that wide rows have enlarged is dropped. */
    private void recycle(byte[] buffer) {
        if (buffer.length <= Batch.TARGET_BYTES) {
            buffers.add(buffer);
        }
    }

    private byte[] borrowBuffer(int length) {
        byte[] buffer = buffers.poll();
        return buffer != null && buffer.length >= length + BatchCodec.SLACK
                ? buffer
                : new byte[length + BatchCodec.SLACK];
    }

    private TenonException error(String action, IOException failure) {
        String cause = failure instanceof FileSystemException || failure.getMessage() == null
                ? failure.getClass().getSimpleName().replace("Exception", "")
                : failure.getMessage();
        return new TenonException(
                ErrorCode.INPUT_OUTPUT,
                "Cannot %s a spill file in %s (%s); free some space there, or change temp_directory or memory_limit"
                        .formatted(action, files.location(), cause),
                failure);
    }

    private static long roomFor(int length) {
        return ((long) length + BLOCK_BYTES - 1) / BLOCK_BYTES * BLOCK_BYTES;
    }
}
