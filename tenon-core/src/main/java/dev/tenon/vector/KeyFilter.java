package dev.tenon.vector;

/**
 * Tells the rows that may have one of a set of keys from those that cannot. It never drops a row with such a key, and
 * always drops NULL. Keys and rows are {@linkplain Keys#canonical canonical}. Thread-safe once built.
 */
public sealed interface KeyFilter permits RangeKeyFilter, BitmapKeyFilter, BloomKeyFilter, InListKeyFilter {
    /** What plans call it. */
    String kind();

    /** False only if no key lies between the two values of {@code bounds}, both included. A NULL is no bound. */
    boolean mayHaveKeyWithin(Vector bounds);

    /** Adds keys, on one thread and before any test. */
    void add(Vector keys);

    /** For each row, 1 if it may pass and 0 if not. NULL flags are ignored. */
    int[] test(Vector rows, Scratch scratch);

    /** Writes the numbers of the rows that may pass, ascending, and counts them. */
    default int select(Vector rows, int[] selected, Scratch scratch) {
        int[] passes = test(rows, scratch);
        int count = 0;
        for (int row = 0; row < rows.size(); row++) {
            selected[count] = row;
            count += passes[row];
        }
        boolean[] nulls = rows.nulls();
        return nulls == null ? count : Rows.keep(nulls, false, selected, count, selected);
    }
}
