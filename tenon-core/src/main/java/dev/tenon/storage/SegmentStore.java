package dev.tenon.storage;

import dev.tenon.io.TemporaryFiles;
import dev.tenon.memory.MemoryAccount;
import dev.tenon.memory.MemoryBudget;
import dev.tenon.memory.MemoryCache;
import dev.tenon.memory.Reservation;
import dev.tenon.memory.Spillable;
import dev.tenon.spill.SpillFile;
import dev.tenon.vector.Capacity;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Accounts for the memory of one in-memory table's segments, and spills them, newest first, when the database needs the
 * memory. Thread-safe.
 */
final class SegmentStore implements Spillable, StorageResource {
    private final MemoryAccount account;
    private final Reservation memory;
    private final SpillFile file;
    private final Deque<Segment> resident = new ArrayDeque<>();
    private final AtomicInteger numbers = new AtomicInteger();
    private volatile long residentBytes;

    SegmentStore(String purpose, MemoryBudget budget, TemporaryFiles files) {
        account = budget.openAccount();
        memory = account.reserve(purpose);
        file = new SpillFile(files);
    }

    /**
     * Registers the store as spillable. This is not done in the constructor, since other threads may call it at once.
     */
    SegmentStore registered() {
        account.register(this);
        return this;
    }

    MemoryCache cache() {
        return account.budget().cache();
    }

    int nextNumber() {
        return numbers.getAndIncrement();
    }

    void add(Segment segment) {
        boolean fragments =
                segment.hasUnmovableValues() && residentBytes + segment.retainedBytes() > Capacity.MAX_UNMOVABLE_BYTES;
        if (!fragments && memory.tryGrow(segment.retainedBytes(), this)) {
            remember(segment);
        } else {
            segment.moveTo(file);
        }
    }

    synchronized void remove(Segment segment) {
        segment.freeRoomOnDisk();
        if (resident.removeLastOccurrence(segment)) {
            release(segment.retainedBytes());
        }
    }

    @Override
    public long spillableBytes() {
        return residentBytes;
    }

    @Override
    public synchronized void spill(long bytes) {
        long target = residentBytes - bytes;
        while (residentBytes > target && !resident.isEmpty()) {
            long size = resident.getLast().retainedBytes();
            resident.getLast().moveTo(file);
            resident.removeLast();
            release(size);
        }
    }

    @Override
    public synchronized void free() {
        resident.clear();
        residentBytes = 0;
        account.close();
        file.close();
    }

    private synchronized void remember(Segment segment) {
        resident.add(segment);
        residentBytes += segment.retainedBytes();
    }

    private synchronized void release(long bytes) {
        residentBytes -= bytes;
        memory.shrink(bytes);
    }
}
