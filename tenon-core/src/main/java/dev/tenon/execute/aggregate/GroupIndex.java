package dev.tenon.execute.aggregate;

import dev.tenon.vector.LongVector;
import dev.tenon.vector.Scratch;
import java.util.List;

/** Maps the keys of rows, encoded as one word each by {@link KeyColumn}, to group ids. */
sealed interface GroupIndex permits DirectGroupIndex, HashGroupIndex, PackedGroupIndex {
    /**
     * Writes each row's group, adding to {@code keys} those that are new. Returns false, having changed nothing, if this
     * index cannot take the batch.
     */
    boolean assign(List<LongVector> words, int count, GroupKeys keys, int[] groups, Scratch scratch);

    /** Drops all groups. */
    void clear();

    long retainedBytes();
}
