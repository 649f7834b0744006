package dev.tenon.execute.join.strategy;

import dev.tenon.execute.pipeline.HashPartitions;
import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.execute.pipeline.Partitioner;
import dev.tenon.expression.Column;
import dev.tenon.plan.JoinKey;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Nulls;
import dev.tenon.vector.Scratch;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Function;

/**
 * The partition function of one side of a hash join. After the {@code fanOut} hash partitions come two more: one for rows with
 * a NULL in a key where NULL matches nothing, and one for a single hash value that is suspected of being hot.
 */
public record JoinPartitions(HashPartitions hashed, int[] strictPositions, OptionalLong hotHash)
        implements Partitioner.Rule {
    /** The keys to partition on: those that are not null-aware or, if all are, all of them. */
    static List<JoinKey> keysOf(PhysicalJoin join) {
        List<JoinKey> keys = join.keys();
        return isNullAware(join)
                ? keys
                : keys.stream()
                        .filter(key -> key.nulls() != JoinKey.NullRule.UNKNOWN)
                        .toList();
    }

    /** Whether all keys are null-aware, as for NOT IN, so that a row with a NULL key has matches in every partition. */
    static boolean isNullAware(PhysicalJoin join) {
        return join.keys().stream().allMatch(key -> key.nulls() == JoinKey.NullRule.UNKNOWN);
    }

    public static JoinPartitions ofBuild(PhysicalJoin join, int level, int fanOut, OptionalLong hotHash) {
        return of(keysOf(join), JoinKey::build, join.build().columns(), level, fanOut, hotHash);
    }

    /** The same partition function for the probe side. */
    JoinPartitions ofProbe(PhysicalJoin join) {
        return of(keysOf(join), JoinKey::probe, join.probe().columns(), hashed.level(), fanOut(), hotHash);
    }

    int fanOut() {
        return hashed.partitionCount();
    }

    int ofNulls() {
        return fanOut();
    }

    int ofHotHash() {
        return fanOut() + 1;
    }

    @Override
    public int partitionCount() {
        return fanOut() + 2;
    }

    @Override
    public int[] partitionsOf(Batch rows, Scratch scratch) {
        long[] hashes = hashed.hashes(rows, scratch);
        int[] partitions = hashed.partitionsOf(hashes, rows.size(), scratch);
        for (int row = 0; hotHash.isPresent() && row < rows.size(); row++) {
            partitions[row] = hashes[row] == hotHash.getAsLong() ? ofHotHash() : partitions[row];
        }
        boolean[] nulls = Nulls.inAny(rows.project(strictPositions), scratch);
        for (int row = 0; nulls != null && row < rows.size(); row++) {
            partitions[row] = nulls[row] ? ofNulls() : partitions[row];
        }
        return partitions;
    }

    /** The hash of the majority of the rows if there is one, and otherwise that of some row (the Boyer-Moore majority vote). */
    long majorityHash(Batch rows) {
        long[] hashes = hashed.hashes(rows, Scratch.HEAP);
        long candidate = 0;
        int lead = 0;
        for (int row = 0; row < rows.size(); row++) {
            candidate = lead == 0 ? hashes[row] : candidate;
            lead += hashes[row] == candidate ? 1 : -1;
        }
        return candidate;
    }

    private static JoinPartitions of(
            List<JoinKey> keys,
            Function<JoinKey, Column> side,
            List<Column> layout,
            int level,
            int fanOut,
            OptionalLong hotHash) {
        List<Column> columns = keys.stream().map(side).toList();
        List<Column> strict = keys.stream()
                .filter(key -> key.nulls() != JoinKey.NullRule.MATCHES_NULL)
                .map(side)
                .toList();
        return new JoinPartitions(
                new HashPartitions(Layouts.types(columns), Layouts.positions(columns, layout), level, fanOut),
                Layouts.positions(strict, layout),
                hotHash);
    }
}
