package dev.tenon.format.parquet;

import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;

/**
 * The values of one page that are not NULL, numbered from 0. They are asked for in order: a number is never less than
 * the one before it, in the same call or an earlier one, though it may be the same.
 */
interface PageValues {
    /** The {@code count} values from number {@code first} on. */
    Vector range(int first, int count, Scratch scratch);

    /** The values numbered {@code base + rows[i]}. */
    Vector gather(int base, int[] rows, int count, Scratch scratch);

    /** Of the {@code length} values from number {@code first} on, those at the given places. */
    default Vector spread(int first, int length, int[] places, int count, Scratch scratch) {
        return range(first, length, scratch).gather(places, count, scratch);
    }
}
