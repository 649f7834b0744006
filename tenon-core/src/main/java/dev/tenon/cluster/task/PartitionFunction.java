package dev.tenon.cluster.task;

import dev.tenon.catalog.TableDefinition;
import dev.tenon.catalog.layout.Bucketing;
import dev.tenon.execute.pipeline.HashPartitions;
import dev.tenon.vector.Scratch;
import java.io.Serializable;
import java.util.List;
import java.util.Locale;

/**
 * Maps keys to partitions: the hash of a shuffle, or the bucketing of a table. Two inputs that are partitioned on their
 * join keys by equal functions join without an exchange.
 *
 * @param group for a bucketing, the table's colocate group or else its name; empty for a shuffle
 */
public record PartitionFunction(int partitionCount, String group) implements Serializable {
    /** A hash level that no operator uses, so that the rows of one partition still split evenly when a task spills. */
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

    /** The shuffle partition of each key hash. */
    public int[] partitionsOf(long[] hashes, int count, Scratch scratch) {
        return new HashPartitions(List.of(), new int[0], HASH_LEVEL, partitionCount)
                .partitionsOf(hashes, count, scratch);
    }
}
