package dev.tenon.catalog.statistics;

import java.io.Serializable;
import java.util.List;

/**
 * The statistics that ANALYZE computed for a table of {@code rows} rows, by field.
 *
 * @param changedRows how many rows statements have added, changed or removed since
 */
public record TableStatistics(long rows, long changedRows, List<ColumnStatistics> columns) implements Serializable {
    public static final TableStatistics NONE = new TableStatistics(0, 0, List.of());

    /**
     * Beyond this fraction of changed rows, a sample of the current rows is more accurate, and the statistics are
     * dropped.
     */
    private static final double MAX_CHANGED_SHARE = 0.2;

    public TableStatistics afterChanging(long count) {
        return columns.isEmpty() || (double) (changedRows + count) > MAX_CHANGED_SHARE * (double) rows
                ? NONE
                : new TableStatistics(rows, changedRows + count, columns);
    }

    /** Records the statistics in a sample. Once any row has changed they are estimates, and prove no uniqueness. */
    public TableSample applyTo(TableSample sample) {
        for (int field = 0; field < columns.size(); field++) {
            ColumnStatistics counted = columns.get(field);
            sample.record(
                    field,
                    changedRows == 0
                            ? counted
                            : new ColumnStatistics(
                                    counted.distinct(), counted.nullShare(), counted.frequent(), false, false));
        }
        return sample;
    }
}
