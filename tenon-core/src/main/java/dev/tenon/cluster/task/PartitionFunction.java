package dev.tenon.cluster.task;

import dev.tenon.catalog.TableDefinition;
import dev.tenon.catalog.layout.Bucketing;
import dev.tenon.execute.pipeline.HashPartitions;
import dev.tenon.vector.Scratch;
import java.io.Serializable;
import java.util.List;
import java.util.Locale;

/**
 * A function from keys to lanes. Rows that were placed by equal schemes meet their partners without moving.
 *
 * @param group for the buckets of a table, its colocate group or else its name; empty for the hash of a shuffle
 */
public record PartitionFunction(int partitionCount, String group) implements Serializable {
    /** A level at which no operator partitions, so that the rows of one lane still split when a task spills. */
    private static final int HASH_LEVEL = -2;

    public static PartitionFunction ofShuffle(int partitionCount) {
        return new PartitionFunction(partitionCount, "");
    }

    public static PartitionFunction of(TableDefinition table) {
        Bucketing bucketing = table.layout().bucketing();
        return new PartitionFunction(
                bucketing.count(),
                bucketing.group().isEmpty()
                        ? "table " + table.name()
                        : "group " + bucketing.group().toLowerCase(Locale.ROOT));
    }

    public boolean isBuckets() {
        return !group.isEmpty();
    }

    /** The lanes of a shuffle for keys with these hashes. */
    public int[] partitionsOf(long[] hashes, int count, Scratch scratch) {
        return new HashPartitions(List.of(), new int[0], HASH_LEVEL, partitionCount)
                .partitionsOf(hashes, count, scratch);
    }
}
