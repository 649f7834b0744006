package dev.tenon.memory;

import java.io.Serializable;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The one cache of a database, for values that can be computed again: samples, file footers and the like.
 *
 * <p>Cached bytes count against the limit of the {@link MemoryBudget}, but are not reserved. The cache takes only free memory,
 * never causes a spill, and is evicted when a reservation needs the room. Eviction is by the clock (second chance) algorithm.
 *
 * <p>The metadata of single files has a clock of its own, which is evicted first while it holds more than half of the cached bytes.
 * A pass over many files would otherwise flush everything else, including the table that was built from those files.
 *
 * <p>A value is cached either {@linkplain #get under a key}, or in a {@linkplain #newEntry CacheEntry} that its owner holds,
 * and that leaves the cache when the owner is garbage collected. Thread-safe: a hit takes no lock, and no loader runs
 * under the cache's lock.
 */
public final class MemoryCache implements Serializable {
    /** For objects that belong to no database, such as those deserialized in a cluster's task. It has a small budget of its own. */
    public static final MemoryCache STANDALONE =
            new MemoryBudget(Runtime.getRuntime().maxMemory() / 4).cache();

    private static final long serialVersionUID = 1L;

    /** The largest share of the limit that is cached. Sizes are estimates, and values of changed files stay until evicted. */
    private static final double MAX_SHARE = 0.25;

    /** The cache's own bookkeeping for one value. */
    private static final int ENTRY_BYTES = 200;

    private final transient MemoryBudget budget;
    private final transient Map<Object, CacheEntry<?>> byKey = new ConcurrentHashMap<>();
    private final transient ReferenceQueue<CacheEntry<?>> collected = new ReferenceQueue<>();

    private final transient Clock general = new Clock();
    private final transient Clock perFile = new Clock();

    private transient volatile long bytes;

    private static final class Clock {
        /** The next candidate for eviction comes first. */
        final Set<Slot> slots = new LinkedHashSet<>();

        long bytes;
    }

    /** The place of one resident entry in a clock. */
    static final class Slot extends WeakReference<CacheEntry<?>> {
        private final Clock clock;
        private final long bytes;

        private Slot(CacheEntry<?> entry, Clock clock, long bytes, ReferenceQueue<CacheEntry<?>> collected) {
            super(entry, collected);
            this.clock = clock;
            this.bytes = bytes;
        }
    }

    MemoryCache(MemoryBudget budget) {
        this.budget = budget;
    }

    /** The budget from which a loader reserves its buffers. */
    public MemoryBudget budget() {
        return budget;
    }

    public long cachedBytes() {
        return bytes;
    }

    public <V> CacheEntry<V> newEntry() {
        return new CacheEntry<>(this, null, false);
    }

    /** An entry for metadata of one file, of which a statement may read thousands in turn. */
    public <V> CacheEntry<V> newPerFileEntry() {
        return new CacheEntry<>(this, null, true);
    }

    /** A key whose values are of type {@code V}. Implement it with a record, so that keys of different kinds never collide. */
    public interface Key<V> {
        /** The heap size of this key and its value. */
        long retainedBytes(V value);
    }

    /** The key of metadata of one file, of which a statement may read thousands in turn. */
    public interface PerFileKey<V> extends Key<V> {}

    /** The cached value, or else the loaded one. Threads that miss the same key wait for one load. */
    public <V> V get(Key<V> key, Supplier<V> loader) {
        @SuppressWarnings("unchecked") // The key's type parameter is that of the entry created for it.
        CacheEntry<V> entry = (CacheEntry<V>)
                byKey.computeIfAbsent(key, absent -> new CacheEntry<>(this, key, key instanceof PerFileKey));

        try {
            return entry.get(loader, key::retainedBytes);
        } finally {
            if (!entry.isResident()) {
                byKey.remove(key, entry);
            }
        }
    }

    /** Evicts about {@code wanted} bytes, but none while at most {@code kept} are cached. Returns whether it evicted any. */
    synchronized boolean evict(long wanted, long kept) {
        long before = bytes;
        shrinkTo(Math.max(kept, before - Math.max(1, wanted)));
        return bytes < before;
    }

    /** Makes the value resident in place of the entry's old one, unless it is larger than the room for the whole cache. */
    synchronized <V> void admit(CacheEntry<V> entry, V value, long valueBytes) {
        for (Reference<?> dead = collected.poll(); dead != null; dead = collected.poll()) {
            unlink((Slot) dead);
        }
        unlink(entry.release());
        long size = valueBytes + ENTRY_BYTES;
        long capacity = Math.min((long) (budget.limit() * MAX_SHARE), budget.limit() - budget.reservedBytes());
        shrinkTo(size <= capacity ? capacity - size : capacity);
        if (size <= capacity) {
            Clock clock = entry.isPerFile() ? perFile : general;
            Slot slot = new Slot(entry, clock, size, collected);
            clock.slots.add(slot);
            clock.bytes += size;
            bytes += size;
            entry.retain(value, slot);
        }
    }

    private synchronized void shrinkTo(long target) {
        // Entries that are hit all the while must not keep the hand going round for ever.
        for (int chances = general.slots.size() + perFile.slots.size(); bytes > Math.max(0, target); chances--) {
            Set<Slot> clock = (perFile.bytes > general.bytes ? perFile : general).slots;
            Slot slot = clock.iterator().next();
            CacheEntry<?> entry = slot.get();
            if (entry != null && chances > 0 && entry.clearReferenced()) {
                clock.remove(slot);
                clock.add(slot);
            } else {
                unlink(slot);
                if (entry != null) {
                    entry.release();
                    entry.key().ifPresent(key -> byKey.remove(key, entry));
                }
            }
        }
    }

    private synchronized void unlink(@Nullable Slot slot) {
        if (slot != null && slot.clock.slots.remove(slot)) {
            slot.clock.bytes -= slot.bytes;
            bytes -= slot.bytes;
        }
    }

    private Object readResolve() {
        return STANDALONE;
    }
}
