package dev.tenon.cluster.task;

import dev.tenon.execute.pipeline.HashPartitions;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Hashes batches of partitioning keys.
 *
 * @param nullRejecting the positions of the keys in which a NULL matches nothing
 */
public record KeyHasher(List<Type> types, List<Integer> nullRejecting) implements Serializable {
    public long[] hashes(Batch keys, Scratch scratch) {
        return new HashPartitions(types, Rows.range(0, types.size(), Scratch.HEAP), 0, 1).hashes(keys, scratch);
    }

    /** Marks the rows with a NULL in a null-rejecting key. Returns null if no such key has a null mask. */
    boolean @Nullable [] unmatchable(Batch keys, Scratch scratch) {
        boolean[] any = null;
        for (int position : nullRejecting) {
            boolean[] nulls = keys.column(position).nulls();
            if (nulls != null) {
                any = any == null ? scratch.booleans(keys.size(), false) : any;
                for (int row = 0; row < keys.size(); row++) {
                    any[row] |= nulls[row];
                }
            }
        }
        return any;
    }
}
