package dev.tenon.format;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Keeps the values that were used last. Thread-safe; a slow load holds up nobody, though two threads may both do it. */
final class Cache<K, V> {
    private final Map<K, V> leastRecentFirst = new LinkedHashMap<>();
    private final int capacity;

    Cache(int capacity) {
        this.capacity = capacity;
    }

    V get(K key, Supplier<V> load) {
        V value = find(key);
        return put(key, value == null ? load.get() : value);
    }

    private synchronized @Nullable V find(K key) {
        return leastRecentFirst.get(key);
    }

    private synchronized V put(K key, V value) {
        leastRecentFirst.remove(key);
        leastRecentFirst.put(key, value);
        if (leastRecentFirst.size() > capacity) {
            leastRecentFirst.remove(leastRecentFirst.keySet().iterator().next());
        }
        return value;
    }
}
