package dev.tenon.spill;

import static java.util.Objects.requireNonNull;

import dev.tenon.vector.Batch;
import dev.tenon.vector.Vector;
import java.util.Arrays;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** A batch that a {@link ChunkStore} keeps, in memory or on disk. Its reader need not know which. Thread-safe. */
public final class Chunk {
    private final ChunkStore store;
    private final int rows;
    private final long[] columnBytes;
    private final long retainedBytes;
    private @Nullable Batch resident;
    private SpillFile.@Nullable Extent spilled;
    private boolean reserved;

    Chunk(ChunkStore store, Batch batch) {
        this.store = store;
        this.rows = batch.size();
        this.columnBytes =
                batch.columns().stream().mapToLong(Vector::retainedBytes).toArray();
        this.retainedBytes = batch.retainedBytes();
        this.resident = batch;
    }

    public static long rows(Collection<Chunk> chunks) {
        return chunks.stream().mapToLong(Chunk::rows).sum();
    }

    public static long bytes(Collection<Chunk> chunks) {
        return chunks.stream().mapToLong(Chunk::bytes).sum();
    }

    public int rows() {
        return rows;
    }

    /** The memory that the values take when they are read. */
    public long bytes() {
        return Arrays.stream(columnBytes).sum();
    }

    public long bytes(int column) {
        return columnBytes[column];
    }

    /** The rows, in a batch that borrows nothing. Reading a spilled chunk leaves it on disk. */
    public Batch read() {
        SpillFile.Extent extent;
        synchronized (this) {
            if (resident != null) {
                return resident;
            }
            extent = requireNonNull(spilled, "the chunk was freed");
        }
        return store.file().read(extent);
    }

    /** Reads the rows for the last time. */
    public Batch take() {
        Batch batch = read();
        free();
        return batch;
    }

    public synchronized void free() {
        leaveMemory();
        if (spilled != null) {
            store.file().free(spilled);
            spilled = null;
        }
    }

    long retainedBytes() {
        return retainedBytes;
    }

    synchronized void markReserved() {
        reserved = true;
    }

    /** Moves the rows to disk. If the write fails, they stay where they are. */
    synchronized void evict() {
        if (resident != null) {
            spilled = store.write(resident);
            leaveMemory();
        }
    }

    private void leaveMemory() {
        resident = null;
        if (reserved) {
            reserved = false;
            store.forget(this);
        }
    }
}
