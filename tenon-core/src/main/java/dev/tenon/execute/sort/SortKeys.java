package dev.tenon.execute.sort;

import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.expression.Column;
import dev.tenon.plan.SortKey;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The keys of a sort, and their column positions in the sorted batches. */
public record SortKeys(List<SortKey> keys, int[] positions) {
    public static SortKeys of(List<SortKey> keys, List<Column> layout) {
        return new SortKeys(
                keys, Layouts.positions(keys.stream().map(SortKey::column).toList(), layout));
    }

    /** The keys' values in some rows, ready to be compared. */
    public KeyColumns in(Batch rows, Scratch scratch) {
        SortColumn[] columns = new SortColumn[positions.length];
        Arrays.setAll(columns, key -> new SortColumn(keys.get(key), rows.column(positions[key]), scratch));
        return new KeyColumns(columns, rows.size());
    }

    /** The same keys, for batches that consist of just the key columns. */
    public SortKeys alone() {
        return new SortKeys(keys, IntStream.range(0, positions.length).toArray());
    }

    public List<Type> types() {
        return keys.stream().map(key -> key.column().type()).toList();
    }
}
