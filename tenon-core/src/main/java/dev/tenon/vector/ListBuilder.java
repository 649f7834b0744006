package dev.tenon.vector;

import dev.tenon.type.Type;
import org.jspecify.annotations.Nullable;

/** Builds lists by picking their elements from one vector. Add a row's positions, then call {@link #endRow}. */
public final class ListBuilder {
    private final Scratch scratch;
    private final IntList positions;
    private final int[] starts;
    private final int[] ends;
    private int rows;
    private boolean hasNulls;

    public ListBuilder(int count, Scratch scratch) {
        this.scratch = scratch;
        this.positions = new IntList(count, scratch);
        this.starts = scratch.ints(count);
        this.ends = scratch.ints(count);
    }

    public void reserve(long elements) {
        positions.reserve(elements);
    }

    /** {@link Rows#NONE} adds a NULL. */
    public void add(int position) {
        hasNulls |= position == Rows.NONE;
        positions.add(position);
    }

    public void addRange(int start, int end) {
        for (int position = start; position < end; position++) {
            positions.add(position);
        }
    }

    public void endRow() {
        starts[rows] = rows == 0 ? 0 : ends[rows - 1];
        ends[rows++] = positions.size();
    }

    public ListVector build(Type type, Vector source, boolean @Nullable [] nulls) {
        Vector elements = hasNulls
                ? Vectors.gatherOrNull(type.element(), source, positions.array(), positions.size(), scratch)
                : source.gather(positions.array(), positions.size(), scratch);
        return new ListVector(type, rows, starts, ends, elements, nulls);
    }
}
