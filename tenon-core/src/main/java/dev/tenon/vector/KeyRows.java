package dev.tenon.vector;

import dev.tenon.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Composite keys that can be compared and searched: column by column, with NULLs first. Stored tables and indexes are
 * sorted in this order.
 */
public final class KeyRows {
    private final Vector[] columns;
    private final int size;

    /** Takes the first columns of the batch, one for each type. */
    public KeyRows(List<Type> types, Batch rows, Scratch scratch) {
        this.size = rows.size();
        this.columns = new Vector[types.size()];
        Arrays.setAll(columns, column -> {
            Vector canonical = Keys.canonical(types.get(column), rows.column(column), scratch);
            return canonical instanceof DictionaryVector ? BytesVector.of(canonical, scratch) : canonical;
        });
    }

    /** Keys from Java values. Rows with fewer values than there are types are key prefixes. */
    public static KeyRows of(List<Type> types, List<? extends List<? extends @Nullable Object>> rows) {
        List<Type> used = types.subList(0, rows.isEmpty() ? 0 : rows.get(0).size());
        List<Vector> columns = new ArrayList<>();
        for (Type type : used) {
            VectorBuilder builder = VectorBuilder.of(type, rows.size());
            rows.forEach(row -> builder.add(row.get(columns.size())));
            columns.add(builder.build());
        }
        return new KeyRows(used, Batch.of(rows.size(), columns), Scratch.HEAP);
    }

    public int size() {
        return size;
    }

    /** Compares the columns that both sides have, so a prefix equals every key that starts with it. */
    public int compare(int row, KeyRows other, int otherRow) {
        int order = 0;
        for (int column = 0; order == 0 && column < Math.min(columns.length, other.columns.length); column++) {
            order = compare(columns[column], row, other.columns[column], otherRow);
        }
        return order;
    }

    /**
     * Lower bound: the first row from {@code from} on that is not less than the other row, or {@link #size}. The rows
     * must be sorted.
     */
    public int firstAtLeast(int from, KeyRows other, int otherRow) {
        return search(from, other, otherRow, 0);
    }

    /** Upper bound: as {@link #firstAtLeast}, for the first row that is greater. */
    public int firstAbove(int from, KeyRows other, int otherRow) {
        return search(from, other, otherRow, 1);
    }

    private int search(int from, KeyRows other, int otherRow, int leastOrder) {
        int low = from;
        int high = size;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (compare(middle, other, otherRow) < leastOrder) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private static int compare(Vector left, int leftRow, Vector right, int rightRow) {
        if (left.isNull(leftRow) || right.isNull(rightRow)) {
            return Boolean.compare(right.isNull(rightRow), left.isNull(leftRow));
        }
        return left instanceof LongVector one && right instanceof LongVector other
                ? Long.compare(one.values()[leftRow], other.values()[rightRow])
                : Keys.compare(left, leftRow, right, rightRow);
    }
}
