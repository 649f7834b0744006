package dev.tenon.execute.sort;

import dev.tenon.execute.pipeline.Parallel;
import dev.tenon.execute.pipeline.Scheduler;
import dev.tenon.memory.Reservation;
import java.util.List;

/** The sort keys of some rows. Rows can be compared with those of any other {@code KeyColumns} of like keys. */
public final class KeyColumns {
    private final SortColumn[] columns;
    private final int size;

    KeyColumns(SortColumn[] columns, int size) {
        this.columns = columns;
        this.size = size;
    }

    public int size() {
        return size;
    }

    public int compare(int row, KeyColumns other, int otherRow) {
        return compare(row, other, otherRow, columns.length);
    }

    /** Compares by the first so many keys only. */
    public int compare(int row, KeyColumns other, int otherRow, int keys) {
        for (int key = 0; key < keys; key++) {
            int order = columns[key].compare(row, other.columns[key], otherRow);
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }

    /**
     * Finds in these rows, which are sorted, the first of a range that comes after another row or, if not {@code
     * pastEqual}, ties with it. Returns {@code to} if there is none.
     */
    public int search(int from, int to, KeyColumns other, int otherRow, boolean pastEqual) {
        int before = pastEqual ? 1 : 0;
        int low = from;
        int high = to;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (compare(middle, other, otherRow) < before) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    /** As {@link #search} to the end of the rows, in time that grows only with the distance from {@code from}. */
    public int gallop(int from, KeyColumns other, int otherRow, boolean pastEqual) {
        int before = pastEqual ? 1 : 0;
        int low = from;
        int high = from;
        for (long step = 1; high < size && compare(high, other, otherRow) < before; step *= 2) {
            low = high + 1;
            high = (int) Math.min(size, high + step);
        }
        return search(low, high, other, otherRow, pastEqual);
    }

    public boolean isSorted() {
        for (int row = 1; row < size; row++) {
            if (compare(row - 1, this, row) > 0) {
                return false;
            }
        }
        return true;
    }

    /** The numbers of the rows in order. Rows that tie stay as they are. */
    public int[] order(Reservation memory, Scheduler scheduler, Parallel parallel) {
        memory.grow((long) RadixSort.BYTES_PER_ROW * size);
        int[] order = RadixSort.order(List.of(columns), size, scheduler, parallel);
        memory.shrink((long) (RadixSort.BYTES_PER_ROW - Integer.BYTES) * size);
        return order;
    }
}
