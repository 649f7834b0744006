package dev.tenon.cluster.task;

import dev.tenon.catalog.layout.BucketHash;
import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.execute.pipeline.Partitioner;
import dev.tenon.expression.Column;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Hashing;
import dev.tenon.vector.Scratch;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Assigns one task's rows to shuffle partitions for a {@link Routing.ByKeys}, with its handling of NULL and hot keys.
 */
final class KeyPartitioner implements Partitioner.Rule {
    static final int NO_PARTITION = -1;

    /** Salted rows go round-robin over the partitions, in runs of this many. */
    private static final int SALTED_RUN = 64;

    private final Routing.ByKeys routing;
    private final KeyHasher hasher;
    private final int[] positions;
    private final @Nullable HotKeyFinder finder;
    private final Map<Long, Long> saltedRows = new HashMap<>();
    private long saltCounter;
    private boolean replicatedAnyRow;
    private boolean replicatedNull;

    KeyPartitioner(Routing.ByKeys routing, List<Column> layout, int task, boolean maySalt) {
        this.routing = routing;
        this.hasher = routing.hasher();
        this.positions = Layouts.positions(routing.keys(), layout);
        this.finder = routing.salting() == null || !maySalt ? null : new HotKeyFinder(routing.salting());
        this.saltCounter = (Hashing.mix(task) >>> Integer.SIZE) * SALTED_RUN;
    }

    /** The number of salted rows for each hot key's hash. */
    Map<Long, Long> saltedRows() {
        return saltedRows;
    }

    @Override
    public int partitionCount() {
        return routing.partitionCount();
    }

    /** Returns {@link #NO_PARTITION} for a row that is dropped. */
    @Override
    public int[] partitionsOf(Batch rows, Scratch scratch) {
        Batch keys = rows.project(positions);
        boolean[] unmatchable = hasher.unmatchable(keys, scratch);
        int[] partitions = routing.function().isBuckets()
                ? BucketHash.buckets(hasher.types(), keys, routing.function().partitionCount(), scratch)
                : byHash(keys, unmatchable, scratch);
        if (unmatchable != null && routing.nulls() != Routing.NullKeys.HASHED) {
            routeNulls(partitions, unmatchable, rows.size());
        }
        if (routing.nulls() == Routing.NullKeys.REPLICATE_NULLS_AND_ANY && !replicatedAnyRow) {
            replicatedAnyRow = true;
            partitions[0] = routing.nullPartition();
        }
        return partitions;
    }

    private int[] byHash(Batch keys, boolean @Nullable [] unmatchable, Scratch scratch) {
        long[] hashes = hasher.hashes(keys, scratch);
        int[] partitions = routing.function().partitionsOf(hashes, keys.size(), scratch);
        HotKeys hotKeys = finder == null ? HotKeys.NONE : finder.observe(hashes, unmatchable, keys.size());
        if (!hotKeys.isEmpty()) {
            salt(hotKeys, hashes, unmatchable, partitions, keys.size());
        }
        return partitions;
    }

    private void salt(HotKeys hotKeys, long[] hashes, boolean @Nullable [] unmatchable, int[] partitions, int count) {
        long[] counts = new long[hotKeys.hashes().length];
        for (int row = 0; row < count; row++) {
            int key = hotKeys.indexOf(hashes[row]);
            if (key >= 0 && (unmatchable == null || !unmatchable[row])) {
                counts[key]++;
                partitions[row] = routing.nullPartition()
                        + 1
                        + (int) (saltCounter++ / SALTED_RUN % routing.function().partitionCount());
            }
        }
        for (int key = 0; key < counts.length; key++) {
            if (counts[key] > 0) {
                saltedRows.merge(hotKeys.hashes()[key], counts[key], Long::sum);
            }
        }
    }

    private void routeNulls(int[] partitions, boolean[] unmatchable, int count) {
        for (int row = 0; row < count; row++) {
            if (unmatchable[row]) {
                boolean kept = routing.nulls() == Routing.NullKeys.KEPT_LOCAL
                        || (routing.nulls() == Routing.NullKeys.REPLICATE_NULLS_AND_ANY && !replicatedNull);
                partitions[row] = kept ? routing.nullPartition() : NO_PARTITION;
                replicatedNull = true;
            }
        }
    }
}
