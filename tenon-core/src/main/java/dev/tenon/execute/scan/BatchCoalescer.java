package dev.tenon.execute.scan;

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
    /** Room for one small batch at first, as most scans that coalesce find only a few rows; then for a full one. */
    private int capacity;

    BatchCoalescer(List<Type> types, int batchSize) {
        this.types = types;
        this.batchSize = batchSize;
        this.capacity = batchSize / MIN_SHARE_DIVISOR;
    }

    boolean isEmpty() {
        return rows == 0;
    }

    boolean isSmall(int size) {
        return size <= batchSize / MIN_SHARE_DIVISOR;
    }

    /** Appends a small batch, and returns whether the coalesced batch is full. */
    boolean add(Batch batch) {
        if (rows == 0) {
            builders =
                    types.stream().map(type -> VectorBuilder.of(type, capacity)).toList();
        }
        for (int column = 0; column < builders.size(); column++) {
            builders.get(column).append(batch.column(column));
        }
        rows += batch.size();
        return rows > batchSize / 2
                || builders.stream().mapToLong(VectorBuilder::stringBytes).sum() > BatchSplitter.MAX_STRING_BYTES;
    }

    Batch take() {
        Batch coalesced =
                Batch.of(rows, builders.stream().map(VectorBuilder::build).toList());
        capacity = rows > batchSize / 2 ? batchSize / 2 + batchSize / MIN_SHARE_DIVISOR : capacity;
        rows = 0;
        builders = List.of();
        return coalesced;
    }
}
