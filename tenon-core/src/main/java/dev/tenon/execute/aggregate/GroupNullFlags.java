package dev.tenon.execute.aggregate;

import dev.tenon.vector.Capacity;
import dev.tenon.vector.Nulls;
import dev.tenon.vector.Scratch;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Tracks which groups have had no non-NULL value, and so have a NULL result. It allocates no flags until the first NULL
 * arrives: until then, every group with a row has a value.
 */
final class GroupNullFlags {
    private int groups;
    private int groupsWithRows;
    private boolean @Nullable [] absent;

    void grow(int count) {
        groups = Math.max(groups, count);
        if (absent != null && groups > absent.length) {
            int known = absent.length;
            absent = Arrays.copyOf(absent, Capacity.grown(known, groups));
            Arrays.fill(absent, known, absent.length, true);
        }
    }

    void clear() {
        groups = 0;
        groupsWithRows = 0;
        absent = null;
    }

    void note(int[] groupOfRow, boolean @Nullable [] nulls, int count) {
        if (nulls == null && absent == null) {
            groupsWithRows = groups;
            return;
        }
        boolean[] flags = flags();
        for (int row = 0; row < count; row++) {
            flags[groupOfRow[row]] &= nulls != null && nulls[row];
        }
    }

    /** As {@link #note}, with every row in group 0. */
    void noteFirst(boolean @Nullable [] nulls, int count) {
        flags()[0] &= Nulls.count(nulls, count) == count;
    }

    void allowEmptyGroups() {
        flags();
    }

    void combine(int from, int into) {
        if (absent != null) {
            absent[into] &= absent[from];
        }
    }

    boolean @Nullable [] nulls(int[] wanted, int count, Scratch scratch) {
        return absent == null && groupsWithRows == groups ? null : Nulls.gather(flags(), wanted, count, scratch);
    }

    private boolean[] flags() {
        if (absent == null) {
            absent = new boolean[groups];
            Arrays.fill(absent, groupsWithRows, groups, true);
        }
        return absent;
    }
}
