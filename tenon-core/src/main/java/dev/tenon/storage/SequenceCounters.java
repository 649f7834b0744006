package dev.tenon.storage;

import dev.tenon.catalog.Sequence;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * How many values each sequence has given out in this process. The manifest holds a count that is never lower, so that no value is
 * given out twice after a crash. Thread-safe.
 */
final class SequenceCounters {
    /** A manifest is written for this many values, or for a tenth of those so far. A crash skips the rest of them. */
    private static final long MIN_RESERVED = 1024;

    private final Map<String, Long> drawn = new HashMap<>();

    /** Read by commits, which must not wait for a draw. */
    private final Map<String, Long> reserved = new ConcurrentHashMap<>();

    /** Takes so many values, and returns the index of the first. {@code persist} writes a manifest. */
    synchronized long draw(Sequence sequence, int count, Runnable persist) {
        long durable = reserved(sequence);
        // A count above this process's own is that of another writer.
        long first = sequence.drawn() > reserved.getOrDefault(sequence.id(), 0L)
                ? sequence.drawn()
                : drawn.getOrDefault(sequence.id(), 0L);
        if (first + count > durable) {
            reserved.put(sequence.id(), first + count + Math.max(MIN_RESERVED, first / 10));
            try {
                persist.run();
            } catch (RuntimeException failure) {
                reserved.put(sequence.id(), durable);
                drawn.put(sequence.id(), first);
                throw failure;
            }
        }
        drawn.put(sequence.id(), first + count);
        return first;
    }

    /** The count for the manifest. */
    long reserved(Sequence sequence) {
        return Math.max(sequence.drawn(), reserved.getOrDefault(sequence.id(), 0L));
    }

    /** Gives back the values that were reserved and not drawn, and returns whether there were any. */
    synchronized boolean release() {
        boolean any = !reserved.equals(drawn);
        reserved.putAll(drawn);
        return any;
    }
}
