package dev.tenon.memory;

import java.io.Serializable;
import java.lang.ref.WeakReference;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * One lazily loaded value that the {@link MemoryCache} may evict. Thread-safe. A serialized copy is empty.
 *
 * <p>An evicted value stays weakly reachable, so it is not loaded a second time while a running statement still uses it.
 */
public final class CacheEntry<V> implements Serializable {
    private static final long serialVersionUID = 1L;

    private final MemoryCache cache;
    private final transient @Nullable Object key;
    private final boolean isPerFile;

    /** These two are set under the cache's lock, and are null unless the value is counted there. */
    private transient volatile @Nullable V resident;

    private transient MemoryCache.@Nullable Slot slot;

    /** The clock's reference bit. A lost update costs only an early eviction. */
    private transient boolean referenced;

    /** The last value and its size, under this entry's lock. */
    private transient @Nullable WeakReference<V> last;

    private transient long lastBytes;

    CacheEntry(MemoryCache cache, @Nullable Object key, boolean isPerFile) {
        this.cache = cache;
        this.key = key;
        this.isPerFile = isPerFile;
    }

    /** The cached value, or else the loaded one, whose heap size {@code size} estimates. Other threads wait for the load. */
    public V get(Supplier<V> loader, ToLongFunction<V> size) {
        V value = hit();
        return value != null ? value : load(loader, size);
    }

    public @Nullable V getIfPresent() {
        V value = hit();
        return value != null ? value : recover();
    }

    /** Replaces the value, or updates the size of one that has grown. */
    public synchronized void put(V value, long bytes) {
        last = new WeakReference<>(value);
        lastBytes = bytes;
        cache.admit(this, value, bytes);
    }

    private @Nullable V hit() {
        V value = resident;
        if (value != null && !referenced) {
            referenced = true;
        }
        return value;
    }

    private synchronized V load(Supplier<V> loader, ToLongFunction<V> size) {
        V value = recover();
        if (value == null) {
            value = loader.get();
            put(value, size.applyAsLong(value));
        }
        return value;
    }

    private synchronized @Nullable V recover() {
        V value = last == null ? null : last.get();
        if (value != null && resident == null) {
            cache.admit(this, value, lastBytes);
        }
        return value;
    }

    Optional<Object> key() {
        return Optional.ofNullable(key);
    }

    boolean isPerFile() {
        return isPerFile;
    }

    boolean isResident() {
        return resident != null;
    }

    void retain(V value, MemoryCache.Slot place) {
        resident = value;
        slot = place;
    }

    /** Drops the value, and returns the slot that it had. */
    MemoryCache.@Nullable Slot release() {
        MemoryCache.Slot place = slot;
        resident = null;
        slot = null;
        return place;
    }

    /** Returns whether the value has been read since the last call. */
    boolean clearReferenced() {
        boolean was = referenced;
        referenced = false;
        return was;
    }
}
