package dev.tenon.execute.join.multiway;

import dev.tenon.execute.pipeline.HashPartitions;
import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.execute.pipeline.Partitioner;
import dev.tenon.expression.Column;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import java.util.Arrays;
import java.util.List;

/** Partitions the inputs of one variable by its hash, and notes the partitions that no further hashing could split. Thread-safe. */
final class VariablePartitions {
    private final int level;
    private final long[] leastHashes;
    private final long[] greatestHashes;

    VariablePartitions(int level, int count) {
        this.level = level;
        this.leastHashes = new long[count];
        this.greatestHashes = new long[count];
        Arrays.fill(leastHashes, Long.MAX_VALUE);
        Arrays.fill(greatestHashes, Long.MIN_VALUE);
    }

    /** The partition function for an input with these columns. */
    Partitioner.Rule ruleFor(List<Column> key, List<Column> layout) {
        HashPartitions byHash =
                new HashPartitions(Layouts.types(key), Layouts.positions(key, layout), level, leastHashes.length);
        return new Partitioner.Rule() {
            @Override
            public int partitionCount() {
                return byHash.partitionCount();
            }

            @Override
            public int[] partitionsOf(Batch rows, Scratch scratch) {
                long[] hashes = byHash.hashes(rows, scratch);
                int[] partitions = byHash.partitionsOf(hashes, rows.size(), scratch);
                note(hashes, partitions, rows.size());
                return partitions;
            }
        };
    }

    synchronized boolean hasOneHash(int partition) {
        return leastHashes[partition] == greatestHashes[partition];
    }

    private synchronized void note(long[] hashes, int[] partitions, int count) {
        for (int row = 0; row < count; row++) {
            int partition = partitions[row];
            leastHashes[partition] = Math.min(leastHashes[partition], hashes[row]);
            greatestHashes[partition] = Math.max(greatestHashes[partition], hashes[row]);
        }
    }
}
