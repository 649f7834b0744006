package dev.tenon.vector;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Dictionary-encoded strings: ids into a dictionary that many batches share.
 *
 * <p>The dictionary borrows nothing and is never reused for other values, so results per entry can be cached by its identity. It has at least one entry and no NULL. Entries may repeat, and some may belong to no row: an error
 * on such an entry is not the query's error.
 */
public record DictionaryVector(int size, int[] ids, BytesVector dictionary, boolean @Nullable [] nulls)
        implements Vector {
    /** A {@link #copy} shares a dictionary of up to this size. A larger one could retain much memory for few rows. */
    private static final long MAX_SHARED_BYTES = 64 * 1024;

    /** A shared dictionary is not counted against the memory limit, so long strings are never left in one. */
    private static final long MAX_SHARED_ENTRY_BYTES = 256;

    private static final int FEW_ENTRIES = 64;
    private static final int SHORT_ENTRY_BYTES = 32;

    /** Whether it is cheap to keep the dictionary, or to do work for each of its entries. */
    public boolean hasSmallDictionary() {
        return dictionary.retainedBytes() <= MAX_SHARED_BYTES
                && dictionary.data().length <= MAX_SHARED_ENTRY_BYTES * dictionary.size();
    }

    /** Whether a look at the dictionary alone shows that the rows are about as narrow as fixed-width values. */
    boolean hasFewShortEntries() {
        boolean few = dictionary.size() <= FEW_ENTRIES;
        for (int entry = 0; few && entry < dictionary.size(); entry++) {
            few = dictionary.length(entry) <= SHORT_ENTRY_BYTES;
        }
        return few;
    }

    @Override
    public long stringBytes() {
        int[] starts = dictionary.starts();
        int[] ends = dictionary.ends();
        long total = 0;
        for (int row = 0; row < size; row++) {
            total += nulls != null && nulls[row] ? 0 : ends[ids[row]] - starts[ids[row]];
        }
        return total;
    }

    @Override
    public DictionaryVector withNulls(boolean @Nullable [] flags) {
        return new DictionaryVector(size, ids, dictionary, flags);
    }

    @Override
    public DictionaryVector gather(int[] rows, int count, Scratch scratch) {
        return new DictionaryVector(
                count, Rows.gather(ids, rows, count, scratch), dictionary, Nulls.gather(nulls, rows, count, scratch));
    }

    @Override
    public Vector copy() {
        return hasSmallDictionary()
                ? new DictionaryVector(size, Arrays.copyOf(ids, size), dictionary, Nulls.copy(nulls, size))
                : BytesVector.of(this, Scratch.HEAP).copy();
    }

    @Override
    public Vector copy(int[] rows, int count) {
        DictionaryVector gathered = gather(rows, count, Scratch.HEAP);
        return hasSmallDictionary() ? gathered : gathered.copy();
    }

    /** A small dictionary is not counted, since many vectors share it. */
    @Override
    public long retainedBytes() {
        long own = (long) Integer.BYTES * ids.length + Nulls.bytes(nulls);
        return hasSmallDictionary() ? own : own + dictionary.retainedBytes();
    }
}
