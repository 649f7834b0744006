package dev.tenon.execute.pipeline;

import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Hashing;
import dev.tenon.vector.Keys;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Partitions rows by the hash of some columns. Each level of recursive partitioning remixes the hash with its own seed,
 * so it splits the partitions of the level before, and is independent of the bits that hash tables use.
 */
public record HashPartitions(List<Type> keyTypes, int[] keyPositions, int level, int partitionCount)
        implements Partitioner.Rule {
    @Override
    public int[] partitionsOf(Batch rows, Scratch scratch) {
        return partitionsOf(hashes(rows, scratch), rows.size(), scratch);
    }

    public long[] hashes(Batch rows, Scratch scratch) {
        List<Vector> keys = IntStream.range(0, keyPositions.length)
                .mapToObj(key -> Keys.canonical(keyTypes.get(key), rows.column(keyPositions[key]), scratch))
                .toList();
        return Hashing.rows(keys, rows.size(), scratch);
    }

    public int[] partitionsOf(long[] hashes, int count, Scratch scratch) {
        long seed = (level + 1) * Hashing.GOLDEN;
        int[] partitions = scratch.ints(count);
        for (int row = 0; row < count; row++) {
            partitions[row] =
                    (int) (((Hashing.mix(hashes[row] + seed) >>> Integer.SIZE) * partitionCount) >>> Integer.SIZE);
        }
        return partitions;
    }
}
