package dev.tenon.spill;

import dev.tenon.error.TenonException;
import dev.tenon.memory.Reservation;
import dev.tenon.memory.Spillable;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BatchSplitter;
import dev.tenon.vector.Capacity;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Holds the buffered rows of one operator as {@link Chunk}s. They stay in memory while the budget has room, and any
 * thread that needs memory may spill them, oldest first. Thread-safe.
 */
public final class ChunkStore implements Spillable {
    /** The least to spill at once. With less, the next reservation would have to spill again. */
    private static final long MIN_SPILL_BYTES = 256 * 1024;

    private final Reservation memory;
    private final SpillFile file;
    private final long residentLimit;
    private final Listener listener;
    private final Set<Chunk> resident = new LinkedHashSet<>();
    private final AtomicLong residentBytes = new AtomicLong();

    /** Observes the chunks of a store. */
    public interface Listener {
        /** A chunk was written to disk. */
        void spilled(int rows, int bytes);

        /** A chunk was added, whose rows cost a thread as much as rows of {@code rowBytes} do, or less. */
        default void added(long rowBytes) {}
    }

    /** A store that keeps at most {@code residentLimit} bytes in memory, however much the budget has. */
    public ChunkStore(Reservation memory, SpillFile file, long residentLimit, Listener listener) {
        this.memory = memory;
        this.file = file;
        this.residentLimit = residentLimit;
        this.listener = listener;
    }

    /** Copies a batch that may borrow, as one chunk or, if its rows are wide, as several. */
    public void addCopy(Batch batch, Consumer<Chunk> added) {
        for (Batch slice : BatchSplitter.split(batch)) {
            added.accept(add(slice.copy()));
        }
    }

    /** Takes a batch that borrows nothing. */
    public Chunk add(Batch batch) {
        Chunk chunk = new Chunk(this, batch);
        listener.added(Math.max(chunk.widestRow(), Batch.equivalentRowBytes(batch.columnCount())));
        long bytes = chunk.retainedBytes();
        long limit = Capacity.isUnmovable(chunk.widestRow())
                ? Math.min(residentLimit, Capacity.MAX_UNMOVABLE_BYTES)
                : residentLimit;
        if (residentBytes.get() + bytes <= limit && memory.tryGrow(bytes, this)) {
            chunk.markReserved();
            remember(chunk);
        } else {
            chunk.evict();
        }
        return chunk;
    }

    @Override
    public long spillableBytes() {
        return file.isClosed() ? 0 : residentBytes.get();
    }

    @Override
    public void spill(long bytes) {
        long target = residentBytes.get() - Math.max(bytes, MIN_SPILL_BYTES);
        try {
            for (Chunk chunk = oldest(); chunk != null && residentBytes.get() > target; chunk = oldest()) {
                chunk.evict();
            }
        } catch (TenonException failure) {
            // This store's query may have ended meanwhile, which is no error of the query that needs the memory.
            if (!file.isClosed()) {
                throw failure;
            }
        }
    }

    SpillFile file() {
        return file;
    }

    SpillFile.Extent write(Batch batch) {
        SpillFile.Extent extent = file.write(batch);
        listener.spilled(batch.size(), extent.length());
        return extent;
    }

    synchronized void forget(Chunk chunk) {
        memory.shrink(chunk.retainedBytes());
        resident.remove(chunk);
        residentBytes.addAndGet(-chunk.retainedBytes());
    }

    private synchronized void remember(Chunk chunk) {
        resident.add(chunk);
        residentBytes.addAndGet(chunk.retainedBytes());
    }

    private synchronized @Nullable Chunk oldest() {
        return resident.isEmpty() ? null : resident.iterator().next();
    }
}
