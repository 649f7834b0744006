package dev.tenon.execute.sort;

import dev.tenon.execute.pipeline.RandomAccessRows;
import dev.tenon.memory.Reservation;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;

/**
 * The result of an in-memory sort: the unsorted rows and the permutation that sorts them. Values are gathered when
 * read.
 */
record SortedBatch(Batch rows, int[] order, Reservation memory) implements RandomAccessRows, RandomAccessRows.Cursor {
    @Override
    public int size() {
        return order.length;
    }

    @Override
    public long bytes() {
        return rows.retainedBytes();
    }

    @Override
    public Cursor newCursor() {
        return this;
    }

    @Override
    public Batch read(int first, int count, Scratch scratch) {
        int[] chosen = scratch.ints(count);
        System.arraycopy(order, first, chosen, 0, count);
        return rows.select(chosen, count, scratch);
    }

    @Override
    public void release() {
        memory.close();
    }
}
