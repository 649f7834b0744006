package dev.tenon.vector;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * The values of one column of a batch. A vector has a physical form, and only a nested one knows its SQL type:
 *
 * <pre>
 * Storage.LONG     LongVector
 * Storage.WIDE     WideVector, or LongVector when every value fits (never for an interval)
 * Storage.DOUBLE   DoubleVector
 * Storage.BYTES    BytesVector or DictionaryVector; for a nested type also a NestedVector
 * </pre>
 *
 * Invariants:
 *
 * <ul>
 *   <li>Arrays may be longer than {@link #size}, and nobody writes to them once the vector exists.
 *   <li>A NULL row holds any value at all, but one that is safe to read: a real range of bytes, a real dictionary entry.
 *   <li>A vector may borrow its arrays from a {@link Scratch} or a reader's page. {@link #copy} it to keep it.
 * </ul>
 */
public sealed interface Vector extends Serializable
        permits LongVector, WideVector, DoubleVector, BytesVector, DictionaryVector, NestedVector {
    int size();

    /** Which rows are NULL, or null when none is. */
    boolean @Nullable [] nulls();

    default boolean isNull(int row) {
        boolean[] nulls = nulls();
        return nulls != null && nulls[row];
    }

    /** The same values under other NULL flags. */
    Vector withNulls(boolean @Nullable [] nulls);

    /** The given rows, in the given order. Strings keep pointing at this vector's bytes. */
    Vector gather(int[] rows, int count, Scratch scratch);

    /** A vector that borrows nothing. */
    Vector copy();

    /** The given rows in a vector that borrows nothing. */
    default Vector copy(int[] rows, int count) {
        return gather(rows, count, Scratch.HEAP);
    }

    /** The total length of the non-NULL strings, counting a repeated one each time; about that of nested values if packed; 0 for other types. */
    default long stringBytes() {
        return 0;
    }

    /** The heap that this vector keeps reachable, including the unused parts of its arrays. */
    long retainedBytes();
}
