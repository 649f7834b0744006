package dev.tenon.execute.scan;

import dev.tenon.plan.Lists;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BatchSplitter;
import dev.tenon.vector.VectorBuilder;
import java.util.List;

/**
 * Coalesces the few rows that a selective filter leaves of each window into larger batches. Each later operator has a
 * fixed cost per batch, which would otherwise dominate.
 */
final class BatchCoalescer {
    /** A batch with more than this share of its rows is cheaper to pass on than to copy. */
    private static final int MIN_SHARE_DIVISOR = 8;

    private final List<Type> types;
    private final int batchSize;
    private List<VectorBuilder> builders = List.of();
    private int rows;

    BatchCoalescer(List<Type> types, int batchSize) {
        this.types = types;
        this.batchSize = batchSize;
    }

    boolean isEmpty() {
        return rows == 0;
    }

    boolean isSmall(int size) {
        return size <= batchSize / MIN_SHARE_DIVISOR;
    }

    /** Appends a small batch, and returns whether the coalesced batch is full. */
    boolean add(Batch batch) {
        if (builders.isEmpty()) {
            // Room for one small batch at first, as most scans that coalesce find only a few rows.
            builders = Lists.map(types, type -> VectorBuilder.of(type, batchSize / MIN_SHARE_DIVISOR));
        } else if (rows == 0) {
            builders.forEach(VectorBuilder::clear);
        }
        long stringBytes = 0;
        for (int column = 0; column < builders.size(); column++) {
            builders.get(column).append(batch.column(column));
            stringBytes += builders.get(column).stringBytes();
        }
        rows += batch.size();
        return rows > batchSize / 2 || stringBytes > BatchSplitter.MAX_STRING_BYTES;
    }

    /** The rows so far, valid until the next are added. */
    Batch take() {
        Batch coalesced = Batch.of(rows, Lists.map(builders, VectorBuilder::build));
        rows = 0;
        return coalesced;
    }

    /** Drops the rows so far. */
    void clear() {
        rows = 0;
    }
}
