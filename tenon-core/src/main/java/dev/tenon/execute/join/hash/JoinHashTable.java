package dev.tenon.execute.join.hash;

import dev.tenon.vector.Scratch;

/**
 * Maps each {@linkplain KeyCoder code} to the first of the build rows that have it. Rows are held as links: the row's
 * number plus one, so that 0, which a new array is full of, means none.
 */
sealed interface JoinHashTable permits DirectTable, OpenAddressingTable {
    /**
     * Makes each of the rows from {@code firstRow} on the head of its code, and notes in {@code next} the head that it
     * displaced. Many threads may insert at once. Returns whether any head was displaced.
     */
    boolean insert(long[] codes, int firstRow, int count, int[] next, Scratch scratch);

    /** For each code, the link to its first row. */
    int[] find(long[] codes, int count, Scratch scratch);
}
