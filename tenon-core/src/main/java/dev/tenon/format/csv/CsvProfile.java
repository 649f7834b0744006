package dev.tenon.format.csv;

import dev.tenon.catalog.statistics.HeapSize;
import java.util.List;

/**
 * The result of a pass over a whole CSV file: its splits with their exact row counts, and the types that each column can
 * have. As every row has been seen, no later row can contradict the inferred schema. Not modified once it is built.
 *
 * @param footerRows the rows left out below the table, by {@code skip_footer} or as detected totals
 * @param lastLine the line on which the last row starts
 * @param firstNullLikeLine see {@link RowScanner#firstNullLikeLine}
 */
record CsvProfile(
        CsvLayout layout,
        List<ColumnProfile> columns,
        List<CsvSplit> splits,
        int footerRows,
        long lastLine,
        long firstNullLikeLine) {
    private static final int OBJECT_BYTES = 300;
    private static final int SPLIT_BYTES = 56;

    long rowCount() {
        return splits.stream().mapToLong(CsvSplit::rowCount).sum();
    }

    /** What is still needed once its columns have been merged with those of other files. {@code names} equals the layout's. */
    CsvProfile withoutColumns(List<String> names) {
        return new CsvProfile(layout.withNames(names), List.of(), splits, footerRows, lastLine, firstNullLikeLine);
    }

    long retainedBytes() {
        return OBJECT_BYTES
                + HeapSize.ofNames(layout.names())
                + (long) ColumnProfile.BYTES * columns.size()
                + (long) SPLIT_BYTES * splits.size();
    }
}
