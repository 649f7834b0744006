package dev.tenon.vector;

import dev.tenon.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows of keys, ordered column by column with NULL before every value. That is the order of stored tables and indexes. */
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

    /** Rows of Java values, which may be fewer than the types: then they are the start of a key. */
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

    /** Compares by the columns that both have, so the start of a key ties with every key that starts so. */
    public int compare(int row, KeyRows other, int otherRow) {
        int order = 0;
        for (int column = 0; order == 0 && column < Math.min(columns.length, other.columns.length); column++) {
            order = compare(columns[column], row, other.columns[column], otherRow);
        }
        return order;
    }

    /** In sorted rows, the first from {@code from} on that is not less than another; {@link #size} if there is none. */
    public int firstAtLeast(int from, KeyRows other, int otherRow) {
        return search(from, other, otherRow, 0);
    }

    /** As {@link #firstAtLeast}, for the first that is greater. */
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
