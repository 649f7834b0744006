package dev.tenon.spill;

import static java.util.Objects.requireNonNull;

import dev.tenon.vector.Batch;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A batch held by a {@link ChunkStore}, in memory or spilled to disk; readers need not know which. Thread-safe. */
public final class Chunk {
    private final ChunkStore store;
    private final int rows;
    private final ChunkSize size;
    private @Nullable Batch resident;
    private SpillFile.@Nullable Extent spilled;
    private boolean reserved;

    Chunk(ChunkStore store, Batch batch) {
        this.store = store;
        this.rows = batch.size();
        this.size = ChunkSize.of(batch);
        this.resident = batch;
    }

    public static long rows(Collection<Chunk> chunks) {
        return chunks.stream().mapToLong(Chunk::rows).sum();
    }

    /** The memory that the chunks take when concatenated. That expands dictionaries, unless all chunks have one. */
    public static long bytes(Collection<Chunk> chunks) {
        BitSet alwaysCoded = alwaysCoded(chunks);
        long bytes = 0;
        for (Chunk chunk : chunks) {
            bytes += chunk.bytes();
            BitSet coded = chunk.size.coded();
            for (int column = coded.nextSetBit(0); column >= 0; column = coded.nextSetBit(column + 1)) {
                bytes += alwaysCoded.get(column)
                        ? 0
                        : chunk.size.stringBytes()[column] + (long) Integer.BYTES * chunk.rows;
            }
        }
        return bytes;
    }

    /** For each string column in order, its string data when the chunks are concatenated; 0 if it keeps a dictionary. */
    public static long[] stringBytes(List<Chunk> chunks) {
        long[] bytes = new long[chunks.isEmpty() ? 0 : chunks.get(0).size.stringBytes().length];
        for (Chunk chunk : chunks) {
            Arrays.setAll(bytes, column -> bytes[column] + chunk.size.stringBytes()[column]);
        }
        alwaysCoded(chunks).stream().forEach(column -> bytes[column] = 0);
        return bytes;
    }

    /**
     * How many rows fit in {@code bytes} even if they are the widest of all the chunks, as a sort may make them: from 1
     * to {@code most}.
     */
    public static int rowsWithin(Collection<Chunk> chunks, long bytes, int most) {
        List<Chunk> wide = chunks.stream()
                .filter(chunk -> chunk.widestRow() * most > bytes)
                .sorted(Comparator.comparingLong(Chunk::widestRow).reversed())
                .toList();
        long rows = 0;
        long room = bytes;
        for (Chunk chunk : wide) {
            long flat = chunk.size.flatBytes(chunk.rows);
            if (flat > room) {
                return (int) Math.max(1, Math.min(most, rows + room / chunk.widestRow()));
            }
            rows += flat / chunk.widestRow();
            room -= flat;
        }
        return most;
    }

    private static BitSet alwaysCoded(Collection<Chunk> chunks) {
        BitSet always = new BitSet();
        chunks.stream().findAny().ifPresent(chunk -> always.or(chunk.size.coded()));
        chunks.forEach(chunk -> always.and(chunk.size.coded()));
        return always;
    }

    public int rows() {
        return rows;
    }

    /** The memory that the values take when they are read. */
    public long bytes() {
        return size.bytes();
    }

    /** An upper bound on the size of one row. */
    public long widestRow() {
        return size.widestRow();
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

    /** Reads the rows and frees the chunk. */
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
        return size.heapBytes();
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
