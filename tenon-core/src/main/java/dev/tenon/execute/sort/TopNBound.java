package dev.tenon.execute.sort;

import dev.tenon.plan.SortKey;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The sort keys of the Nth row that a top-N has seen so far. A row that does not sort before it is not needed, unless
 * it ties and the top-N keeps ties. The sort drops such rows, and so may a scan below. All threads share the bound, and
 * it only ever tightens.
 */
public final class TopNBound {
    private final List<SortKey> keys;
    private final boolean withTies;
    private volatile @Nullable Row row;

    private record Row(KeyColumns keys, long leadingWord) {}

    TopNBound(List<SortKey> keys, boolean withTies) {
        this.keys = keys;
        this.withTies = withTies;
    }

    public List<SortKey> keys() {
        return keys;
    }

    /** False until N rows have been seen. Until then, every row is selected. */
    public boolean isSet() {
        return row != null;
    }

    /**
     * Selects the rows whose first key does not sort after the bound's, and returns their number. It compares
     * abbreviated keys, so it also selects a string that shares its first bytes with the bound's.
     */
    public int select(Vector firstKey, int[] selected, Scratch scratch) {
        return selectUpTo(leadingWord(), leadingWords(firstKey, scratch), firstKey.size(), selected);
    }

    /**
     * Selects the rows that may be needed, judging by the first {@code values.size()} keys, and returns their number. A
     * row that ties is selected, unless all keys are given and the top-N keeps no ties.
     */
    public int selectExactly(List<Vector> values, int[] selected, Scratch scratch) {
        Row bound = row;
        KeyColumns rows = keysOf(values, scratch);
        int worst = withTies || values.size() < keys.size() ? 0 : -1;
        int count = 0;
        for (int index = 0; index < rows.size(); index++) {
            selected[count] = index;
            count += bound == null || rows.compare(index, bound.keys(), 0) <= worst ? 1 : 0;
        }
        return count;
    }

    /** Offers the keys of one row, which the sort holds together with N - 1 rows that precede it or tie with it. */
    synchronized void tighten(Batch offered) {
        Batch copy = offered.copy();
        KeyColumns candidate = keysOf(copy.columns(), Scratch.HEAP);
        Row bound = row;
        if (bound == null || candidate.compare(0, bound.keys(), 0) < 0) {
            row = new Row(candidate, leadingWords(copy.column(0), Scratch.HEAP)[0]);
        }
    }

    /** The abbreviated first key of the bound; the greatest unsigned word while it is not set. */
    long leadingWord() {
        Row bound = row;
        return bound == null ? -1 : bound.leadingWord();
    }

    long[] leadingWords(Vector firstKey, Scratch scratch) {
        return new SortColumn(keys.get(0), firstKey, scratch).leadingWords(scratch);
    }

    /** Selects the rows whose word is at most {@code last}, as unsigned numbers. */
    static int selectUpTo(long last, long[] words, int size, int[] selected) {
        long signedLast = last ^ Long.MIN_VALUE;
        int count = 0;
        for (int index = 0; index < size; index++) {
            selected[count] = index;
            count += (words[index] ^ Long.MIN_VALUE) <= signedLast ? 1 : 0;
        }
        return count;
    }

    private KeyColumns keysOf(List<Vector> values, Scratch scratch) {
        SortColumn[] columns = new SortColumn[values.size()];
        Arrays.setAll(columns, key -> new SortColumn(keys.get(key), values.get(key), scratch));
        return new KeyColumns(columns, values.get(0).size());
    }
}
