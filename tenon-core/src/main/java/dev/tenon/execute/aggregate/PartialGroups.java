package dev.tenon.execute.aggregate;

import dev.tenon.memory.Reservation;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Hashing;
import dev.tenon.vector.Keys;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;

/** The groups that threads have handed over, as batches of keys and states, partitioned by the keys' hash. Thread-safe. */
final class PartialGroups {
    /** Enough for many threads to share, and for a partition of some millions of groups to stay in a core's cache. */
    private static final int PARTITION_BITS = 6;

    private static final int PARTITIONS = 1 << PARTITION_BITS;
    /** Fewer groups than this are merged by one thread, sooner than they could be partitioned. */
    private static final int FEW_GROUPS = 1 << 13;

    private final List<Type> keyTypes;
    private final Reservation memory;
    private final List<Queue<Batch>> partitions = new ArrayList<>();
    private final Queue<Batch> unpartitioned = new ConcurrentLinkedQueue<>();

    PartialGroups(List<Type> keyTypes, Reservation memory) {
        this.keyTypes = keyTypes;
        this.memory = memory;
        for (int partition = 0; partition < PARTITIONS; partition++) {
            partitions.add(new ConcurrentLinkedQueue<>());
        }
    }

    /** Copies all groups of a table. */
    void add(GroupTable table, boolean isLast, Scratch scratch) {
        for (int first = 0; first < table.size(); first += Rows.MAX_BATCH_SIZE) {
            scratch.reset();
            int count = Math.min(Rows.MAX_BATCH_SIZE, table.size() - first);
            Batch groups = table.read(Rows.range(first, count, scratch), count, scratch);
            if (isLast && table.size() < FEW_GROUPS) {
                keep(groups, unpartitioned);
            } else {
                scatter(groups, scratch);
            }
        }
    }

    /** Ends the adding. Returns sets of batches that have no key in common. */
    List<Queue<Batch>> finish() {
        if (partitions.stream().allMatch(Queue::isEmpty)) {
            return List.of(unpartitioned);
        }
        for (Batch groups = unpartitioned.poll(); groups != null; groups = unpartitioned.poll()) {
            scatter(groups, Scratch.HEAP);
            release(groups);
        }
        return partitions;
    }

    void release(Batch merged) {
        memory.shrink(merged.retainedBytes());
    }

    private void scatter(Batch groups, Scratch scratch) {
        List<Vector> keys = IntStream.range(0, keyTypes.size())
                .mapToObj(key -> Keys.canonical(keyTypes.get(key), groups.column(key), scratch))
                .toList();
        long[] hashes = Hashing.rows(keys, groups.size(), scratch);
        int[] sizes = new int[PARTITIONS];
        for (int row = 0; row < groups.size(); row++) {
            sizes[partitionOf(hashes[row])]++;
        }
        int[][] rows = new int[PARTITIONS][];
        Arrays.setAll(rows, partition -> scratch.ints(sizes[partition]));
        Arrays.fill(sizes, 0);
        for (int row = 0; row < groups.size(); row++) {
            int partition = partitionOf(hashes[row]);
            rows[partition][sizes[partition]++] = row;
        }
        for (int partition = 0; partition < PARTITIONS; partition++) {
            if (sizes[partition] > 0) {
                keep(groups.select(rows[partition], sizes[partition], scratch), partitions.get(partition));
            }
        }
    }

    private void keep(Batch groups, Queue<Batch> partition) {
        Batch copy = groups.copy();
        memory.grow(copy.retainedBytes());
        partition.add(copy);
    }

    /** The top bits, since tables take their slots from the low ones. */
    private static int partitionOf(long hash) {
        return (int) (hash >>> (Long.SIZE - PARTITION_BITS));
    }
}
