package dev.tenon.vector;

import java.io.Serializable;

/**
 * A runtime filter on join keys. It may pass rows whose key is not in the set, but never drops one whose key is; it
 * always drops NULL. Keys and rows are {@linkplain Keys#canonical canonical}. Thread-safe once built.
 */
public sealed interface KeyFilter extends Serializable
        permits RangeKeyFilter, BitmapKeyFilter, BloomKeyFilter, InListKeyFilter {
    /** The name of this kind of filter in EXPLAIN ANALYZE. */
    String kind();

    /** False only if no key is between the two values of {@code bounds}, both included. A NULL is no bound. */
    boolean mayHaveKeyWithin(Vector bounds);

    /** Adds keys, on one thread and before any test. */
    void add(Vector keys);

    /** Writes the numbers of the rows that may pass, ascending, and counts them. NULL flags are ignored. */
    int selectValues(Vector rows, int[] selected, Scratch scratch);

    /** As {@link #selectValues}, without the NULLs. A dictionary's entries are tested once each. */
    default int select(Vector rows, int[] selected, Scratch scratch) {
        int count;
        if (rows instanceof DictionaryVector coded && coded.dictionary().size() < rows.size()) {
            int passing = selectValues(coded.dictionary(), selected, scratch);
            count = Rows.keep(
                    Rows.verdicts(selected, passing, coded.dictionary().size()), coded.ids(), rows.size(), selected);
        } else {
            count = selectValues(rows, selected, scratch);
        }
        boolean[] nulls = rows.nulls();
        return nulls == null ? count : Rows.keep(nulls, false, selected, count, selected);
    }
}
