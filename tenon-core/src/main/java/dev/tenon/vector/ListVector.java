package dev.tenon.vector;

import dev.tenon.type.Type;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Lists or maps: row {@code r} has the elements from {@code starts[r]} up to {@code ends[r]}. As in a {@link BytesVector}, ranges may
 * overlap and come in any order, and elements may belong to no row. An error on such an element is not the query's error, so work
 * that can fail starts with {@link #compact}.
 */
public record ListVector(Type type, int size, int[] starts, int[] ends, Vector elements, boolean @Nullable [] nulls)
        implements NestedVector {
    /** What a scratch is charged for each element of a new list, beside its strings. */
    public static final int ELEMENT_BYTES = 8;

    /** Either form of a list or map as columns. Packed elements that are nested themselves stay packed. */
    public static ListVector of(Type type, Vector vector, Scratch scratch) {
        if (vector instanceof ListVector lists) {
            return lists;
        }
        if (vector instanceof DictionaryVector coded && coded.dictionary().size() <= coded.size()) {
            return of(type, coded.dictionary(), scratch)
                    .gather(coded.ids(), coded.size(), scratch)
                    .withNulls(coded.nulls());
        }
        return new Unpacker(BytesVector.of(vector, scratch), scratch).lists(type);
    }

    /** The number of elements of a row, or 0 if it is NULL. */
    public int length(int row) {
        return isNull(row) ? 0 : ends[row] - starts[row];
    }

    /** Where a row's elements end. Those of a NULL end where they start. */
    public int end(int row) {
        return starts[row] + length(row);
    }

    public long totalLength() {
        long total = 0;
        for (int row = 0; row < size; row++) {
            total += length(row);
        }
        return total;
    }

    /** The same lists, over elements that each belong to exactly one row, in the order of the rows. */
    public ListVector compact(Scratch scratch) {
        int next = 0;
        for (int row = 0; row < size && next >= 0; row++) {
            next = starts[row] == next && end(row) == ends[row] ? ends[row] : -1;
        }
        if (next == elements.size()) {
            return this;
        }
        ListBuilder compacted = new ListBuilder(size, scratch);
        compacted.reserve(totalLength());
        for (int row = 0; row < size; row++) {
            compacted.addRange(starts[row], end(row));
            compacted.endRow();
        }
        return compacted.build(type, elements, nulls);
    }

    /** The row of each element of {@linkplain #compact compact} lists. */
    public int[] rowsOfElements(Scratch scratch) {
        int[] rows = scratch.ints(elements.size());
        for (int row = 0; row < size; row++) {
            Arrays.fill(rows, starts[row], ends[row], row);
        }
        return rows;
    }

    /** The elements at the given positions. {@link Rows#NONE} gives NULL. */
    public Vector elementsAt(int[] positions, int count, Scratch scratch) {
        return Vectors.gatherOrNull(type.element(), elements, positions, count, scratch);
    }

    /** Lists of another type with the same shape, whose elements match these by position. */
    public ListVector withElements(Type listType, Vector others) {
        return new ListVector(listType, size, starts, ends, others, nulls);
    }

    @Override
    public ListVector withNulls(boolean @Nullable [] flags) {
        return new ListVector(type, size, starts, ends, elements, flags);
    }

    @Override
    public ListVector gather(int[] rows, int count, Scratch scratch) {
        return new ListVector(
                type,
                count,
                Rows.gather(starts, rows, count, scratch),
                Rows.gather(ends, rows, count, scratch),
                elements,
                Nulls.gather(nulls, rows, count, scratch));
    }

    @Override
    public long retainedBytes() {
        return elements.retainedBytes() + (long) Integer.BYTES * (starts.length + ends.length) + Nulls.bytes(nulls);
    }
}
