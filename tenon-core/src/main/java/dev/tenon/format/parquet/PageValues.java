package dev.tenon.format.parquet;

import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;

/**
 * A decoder of the non-NULL values of one page, numbered from 0. Access is forward-only: within and across calls, a
 * number may repeat but never decreases.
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
