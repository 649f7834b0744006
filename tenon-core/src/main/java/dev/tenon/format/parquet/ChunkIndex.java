package dev.tenon.format.parquet;

import dev.tenon.catalog.source.SkippingIndex;
import dev.tenon.io.FileRef;
import dev.tenon.io.InputFile;
import dev.tenon.type.ValueRange;
import dev.tenon.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.Statistics;
import shaded.parquet.org.apache.thrift.TBase;

/** The page index and Bloom filter of a column chunk. No answer needs them, so one that is malformed is passed over. */
record ChunkIndex(FileRef file, ParquetColumn column, long rowCount, IndexLocation location) implements SkippingIndex {
    /** The index of a thousand pages takes about 30 kB. This bounds what a damaged one can make a reader allocate. */
    private static final int MAX_INDEX_BYTES = 1 << 20;

    @Override
    public List<Page> pages() {
        if (location.columnIndex() == 0) {
            return List.of();
        }
        try (InputFile input = file.open()) {
            List<PageLocation> pages =
                    read(new OffsetIndex(), input, location.offsetIndex()).getPage_locations();
            return pages.size() < 2
                    ? List.of()
                    : withBounds(pages, read(new ColumnIndex(), input, location.columnIndex()));
        } catch (MalformedException passedOver) {
            return List.of();
        }
    }

    @Override
    public boolean mayContainAny(Vector values) {
        if (location.bloomFilter() == 0 || !SplitBlockBloomFilter.canHash(column)) {
            return true;
        }
        try (InputFile input = file.open()) {
            return SplitBlockBloomFilter.open(input, location.bloomFilter(), file.size())
                    .mayContainAny(column, values);
        } catch (MalformedException passedOver) {
            return true;
        }
    }

    private <T extends TBase<?, ?>> T read(T index, InputFile input, long start) {
        long maxBytes = Math.min(file.size() - start, MAX_INDEX_BYTES);
        return Thrift.readAt(index, input, start, maxBytes, "a page index").structure();
    }

    private List<Page> withBounds(List<PageLocation> locations, ColumnIndex bounds) {
        int count = locations.size();
        MalformedException.check(
                bounds.getNull_pagesSize() == count
                        && bounds.getMin_valuesSize() == count
                        && bounds.getMax_valuesSize() == count
                        && (!bounds.isSetNull_counts() || bounds.getNull_countsSize() == count)
                        && locations.get(0).getFirst_row_index() == 0,
                "its indexes differ in their pages");
        List<Page> pages = new ArrayList<>();
        for (int page = 0; page < count; page++) {
            long first = locations.get(page).getFirst_row_index();
            long end = page + 1 < count ? locations.get(page + 1).getFirst_row_index() : rowCount;
            MalformedException.check(first < end, "its pages are out of order");
            pages.add(new Page(first, end, range(bounds, page, end - first)));
        }
        return pages;
    }

    /** A writer that has no statistics for a page may flag it as all NULL, so only the count of NULLs is believed. */
    private ValueRange range(ColumnIndex bounds, int page, long rows) {
        Statistics statistics = new Statistics();
        if (bounds.isSetNull_counts()) {
            statistics.setNull_count(bounds.getNull_counts().get(page));
        }
        if (bounds.getNull_pages().get(page)) {
            return statistics.getNull_count() == rows
                    ? ChunkStatistics.range(column, statistics, rows, true)
                    : ValueRange.UNKNOWN;
        }
        statistics.setMin_value(bounds.getMin_values().get(page));
        statistics.setMax_value(bounds.getMax_values().get(page));
        return ChunkStatistics.range(column, statistics, rows, true);
    }
}
