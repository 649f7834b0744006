package dev.tenon.execute.join.hash;

import dev.tenon.execute.join.match.IndexInput;
import dev.tenon.execute.pipeline.Morsels;
import dev.tenon.plan.JoinKey;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the distinct keys of a join's build side from 0, so that another index can search within equal keys. {@link
 * #count} is the number of a row whose keys match no build row. Without keys, all rows are in group 0.
 */
public final class KeyGroups {
    private static final int ROWS_PER_LOOKUP = 1024;

    private final @Nullable HashIndex keys;

    /** The group of each build row, and then {@link #count}. */
    private final int[] groups;

    private KeyGroups(@Nullable HashIndex keys, int[] groups) {
        this.keys = keys;
        this.groups = groups;
    }

    public static KeyGroups of(List<JoinKey> keys, IndexInput input) {
        return of(keys.isEmpty() ? null : HashIndex.of(keys, input), input);
    }

    /** The groups of the keys that are hashed already, if there are any. */
    public static KeyGroups of(@Nullable HashIndex keys, IndexInput input) {
        int rows = input.size();
        input.memory().grow(Integer.BYTES * (rows + 1L));
        int[] groups = new int[rows + 1];
        if (keys == null) {
            groups[rows] = 1;
            return new KeyGroups(null, groups);
        }
        input.memory().grow((long) Integer.BYTES * rows);
        int[] firsts = new int[rows];
        input.parallel().forRanges(rows, Morsels.ROWS, (from, to) -> {
            Scratch scratch = new Scratch();
            for (int first = from; first < to; first += ROWS_PER_LOOKUP) {
                scratch.reset();
                int count = Math.min(ROWS_PER_LOOKUP, to - first);
                System.arraycopy(keys.firstMatchesOfOwnRows(first, count, scratch), 0, firsts, first, count);
            }
        });
        int count = 0;
        for (int row = 0; row < rows; row++) {
            groups[row] = count;
            count += firsts[row] == row ? 1 : 0;
        }
        groups[rows] = count;
        for (int row = 0; row < rows; row++) {
            groups[row] = groups[firsts[row]];
        }
        input.memory().shrink((long) Integer.BYTES * rows);
        return new KeyGroups(keys, groups);
    }

    public int count() {
        return groups[groups.length - 1];
    }

    /** The group of each build row, in an array that nobody may change. */
    public int[] ofBuildRows() {
        return groups;
    }

    public int[] ofProbeRows(Batch probe, Scratch scratch) {
        if (keys != null) {
            return Rows.gather(groups, keys.firstMatches(probe, scratch), probe.size(), scratch);
        }
        int[] zeros = scratch.ints(probe.size());
        Arrays.fill(zeros, 0, probe.size(), 0);
        return zeros;
    }
}
