package dev.tenon.execute.sort;

import dev.tenon.execute.pipeline.Scheduler;
import dev.tenon.expression.Column;
import dev.tenon.memory.Reservation;
import dev.tenon.plan.SortKey;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import java.util.List;

/** Rows in whole vectors, and their numbers in sorted order. The values stay where they are until someone reads them. */
public record SortedRows(Batch rows, int[] order) {
    public static final SortedRows NONE = new SortedRows(Batch.EMPTY, new int[0]);

    public static SortedRows of(
            Batch rows, List<Column> layout, List<SortKey> keys, Reservation memory, Scheduler scheduler) {
        memory.grow((long) RadixSort.BYTES_PER_ROW * rows.size());
        int[] order = RadixSort.order(rows, layout, keys, scheduler);
        memory.shrink((long) (RadixSort.BYTES_PER_ROW - Integer.BYTES) * rows.size());
        return new SortedRows(rows, order);
    }

    public int size() {
        return order.length;
    }

    /** The rows at the given positions of the order. */
    public Batch at(int[] positions, int count, Scratch scratch) {
        return rows.select(Rows.gather(order, positions, count, scratch), count, scratch);
    }
}
