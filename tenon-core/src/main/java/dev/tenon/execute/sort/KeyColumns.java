package dev.tenon.execute.sort;

import dev.tenon.execute.pipeline.Parallel;
import dev.tenon.execute.pipeline.Scheduler;
import dev.tenon.memory.Reservation;
import java.util.List;

/** The sort key values of a batch. Its rows can be compared with those of any other instance that has the same keys. */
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

    /** Compares by the first {@code keys} keys only. */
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
     * Binary search in a sorted range, for the first row that is not less than the other row or, with
     * {@code pastEqual}, is greater. Returns {@code to} if there is none.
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

    /**
     * Exponential search: as {@link #search} up to the last row, in time logarithmic in the distance from {@code from}.
     */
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

    /** The permutation that sorts the rows. The sort is stable. */
    public int[] order(Reservation memory, Scheduler scheduler, Parallel parallel) {
        memory.grow((long) RadixSort.BYTES_PER_ROW * size);
        int[] order = RadixSort.order(List.of(columns), size, scheduler, parallel);
        memory.shrink((long) (RadixSort.BYTES_PER_ROW - Integer.BYTES) * size);
        return order;
    }
}
