package dev.tenon.execute.aggregate;

import dev.tenon.spill.Chunk;
import dev.tenon.spill.ChunkStore;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Capacity;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * Aggregates rows that arrive in the order of their one key, as those of a table that is clustered by it do. A group ends where
 * the key changes, so no key is hashed or partitioned.
 *
 * <p>Nothing promises that order. Each thread makes runs of ascending groups, and gives the first and last group of each to the
 * caller's hash table, since they may go on in another run. The groups between them are complete unless two runs overlap or some
 * rows are out of order. Then it takes no more rows, and the caller merges its groups with all others. Thread-safe.
 */
final class StreamingAggregation {
    /** The states of a run stay in the cache. */
    private static final int GROUPS_PER_RUN = 1 << 13;

    /** A shorter run goes to the hash table whole, where it costs less than a chunk of its own. */
    private static final int MIN_GROUPS_PER_CHUNK = 1 << 8;

    /** No memory is reserved for {@link #runs}. It may have two for each chunk and this many more, as descending keys make one per batch. */
    private static final int MAX_SHORT_RUNS = 1 << 12;

    private final AggregateLayout aggregateLayout;
    private final ChunkStore store;
    private final List<Chunk> chunks = new ArrayList<>();

    /** The last key of each run by its first. No two share more than an end. */
    private final NavigableMap<Long, Long> runs = new TreeMap<>();

    private volatile boolean isInOrder = true;

    StreamingAggregation(AggregateLayout aggregateLayout, ChunkStore store) {
        this.aggregateLayout = aggregateLayout;
        this.store = store;
    }

    /** @param hashTable takes keys and states */
    Writer newWriter(Consumer<Batch> hashTable) {
        return new Writer(hashTable);
    }

    /** Whether it is certain that no key of the {@link #chunks} occurs anywhere else. */
    boolean isInOrder() {
        return isInOrder;
    }

    /** The keys and states of the groups, once every writer has ended its run. The caller frees them. */
    synchronized List<Chunk> chunks() {
        return List.copyOf(chunks);
    }

    private synchronized void add(Chunk chunk) {
        chunks.add(chunk);
    }

    private synchronized void addRun(long first, long last) {
        Map.Entry<Long, Long> before = runs.lowerEntry(last);
        boolean overlaps = before != null && before.getValue() > first;
        if (overlaps || runs.size() >= 2L * chunks.size() + MAX_SHORT_RUNS) {
            isInOrder = false;
        }
        runs.merge(first, last, Math::max);
    }

    /** One thread's current run. */
    final class Writer {
        private final Consumer<Batch> hashTable;
        private final Accumulators accumulators = aggregateLayout.newAccumulators();
        private final Scratch scratch = new Scratch();
        private long[] keys = {};
        private int size;

        private Writer(Consumer<Batch> hashTable) {
            this.hashTable = hashTable;
        }

        /** Returns false if the caller must group these rows, and all that follow. */
        boolean add(LongVector key, Batch arguments) {
            if (!isInOrder || !key.isAscending()) {
                isInOrder = false;
                endRun();
                return false;
            }
            if (size > 0 && (key.values()[0] < keys[size - 1] || isFull())) {
                endRun();
            }
            scratch.reset();
            int[] groups = number(key.values(), key.size());
            accumulators.grow(size);
            accumulators.add(groups, arguments);
            return true;
        }

        /** Due at the end of each morsel, as other threads may have the keys between it and the next. */
        void endRun() {
            if (size == 0) {
                return;
            }
            scratch.reset();
            addRun(keys[0], keys[size - 1]);
            if (size < MIN_GROUPS_PER_CHUNK) {
                hashTable.accept(groups(Rows.ascending(size), size));
            } else {
                hashTable.accept(groups(new int[] {0, size - 1}, 2));
                store.addCopy(groups(Rows.range(1, size - 2, scratch), size - 2), StreamingAggregation.this::add);
            }
            size = 0;
            accumulators.clear();
        }

        long retainedBytes() {
            return (long) Long.BYTES * keys.length + accumulators.retainedBytes();
        }

        private boolean isFull() {
            return size >= Math.min(GROUPS_PER_RUN, Batch.maxRows(accumulators.count()));
        }

        /** Gives each row its group, and adds the keys of the new ones. */
        private int[] number(long[] values, int count) {
            if (size + count > keys.length) {
                keys = Arrays.copyOf(keys, Capacity.grown(keys.length, size + count));
            }
            long[] ofGroups = keys;
            int[] groups = scratch.ints(count);
            long previous = size == 0 ? ~values[0] : ofGroups[size - 1];
            int group = size - 1;
            for (int row = 0; row < count; row++) {
                long change = values[row] ^ previous;
                previous = values[row];
                group += (int) ((change | -change) >>> 63);
                ofGroups[group] = previous;
                groups[row] = group;
            }
            size = group + 1;
            return groups;
        }

        private Batch groups(int[] numbers, int count) {
            return Batch.of(count, List.of(new LongVector(size, keys, null).gather(numbers, count, scratch)))
                    .appendColumns(accumulators.states(numbers, count, scratch));
        }
    }
}
