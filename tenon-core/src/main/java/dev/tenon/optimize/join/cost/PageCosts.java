package dev.tenon.optimize.join.cost;

import static java.util.Objects.requireNonNull;

import dev.tenon.catalog.layout.Layout;
import dev.tenon.catalog.source.PagedSource;
import dev.tenon.catalog.source.PartitionedSource;
import dev.tenon.catalog.source.Split;
import dev.tenon.expression.RangePruner;
import dev.tenon.optimize.join.graph.IndexPath;
import dev.tenon.plan.Lists;
import dev.tenon.plan.physical.PhysicalScan;
import java.util.List;

/**
 * The cost of reading a stored table, which is mostly that of loading pages. The constants are fitted to {@code ./bench
 * stored}.
 */
final class PageCosts implements LookupCosts {
    /** Reading, checking and decoding a page of the table. */
    private static final double TABLE_PAGE = 2500;

    private static final double INDEX_PAGE = 1000;

    /** A page of the table holds this many times the rows of a page of an index. */
    private static final double INDEX_PAGES_PER_TABLE_PAGE = 8;

    /** Sorting a key, and seeking it in one file. */
    private static final double PROBE = 60;

    /** Gathering a row that was found, and joining it. */
    private static final double ENTRY = 20;

    /** Starting on a batch of keys, and opening a file for it. */
    private static final double START = 4000;

    private final PhysicalScan scan;
    private final PagedSource table;
    private final double pages;

    /** The pages of the splits that the scan's filters do not prune. */
    private final double scannedPages;

    PageCosts(PhysicalScan scan) {
        this.scan = scan;
        this.table = (PagedSource) scan.source();
        this.pages = Math.max(1, pagesOf(table.splits()));
        this.scannedPages = Math.max(
                1,
                pagesOf(Lists.filter(
                        table.splits(),
                        split -> scan.filters().stream()
                                .allMatch(filter -> RangePruner.mayMatch(
                                        filter,
                                        column -> split.range(
                                                requireNonNull(scan.fields().get(column))))))));
    }

    /** One column is read whole, and the others for the rows that are kept. */
    @Override
    public double ofScan(double keptRows) {
        return TABLE_PAGE * (scannedPages + Math.max(0, scan.fields().size() - 1) * touched(keptRows, scannedPages));
    }

    @Override
    public double ofLookups(IndexPath path, double outerRows, int batchSize) {
        double batches = Math.ceil(outerRows / batchSize);
        double keys = outerRows / batches;
        double files = filesPerKey(path);
        double probes = keys * files;
        double found = Math.min(keys * path.matchesPerKey(), (double) table.rowCount());
        double visits = probes + found / table.rowsPerPage();
        int keyColumns = Math.max(1, path.prefix().size());
        long otherColumns = scan.fields().values().stream()
                .filter(field -> !path.index().fields().contains(field))
                .count();
        double reading = path.index().isClustered()
                ? TABLE_PAGE * (keyColumns + otherColumns) * touched(visits, pages)
                : INDEX_PAGE * (keyColumns + 1) * touched(visits, pages * INDEX_PAGES_PER_TABLE_PAGE)
                        + TABLE_PAGE * otherColumns * touched(found, pages);
        return batches * (START * files + PROBE * probes + ENTRY * found + reading);
    }

    private double filesPerKey(IndexPath path) {
        double files = table.searchesPerTablet(path.index());
        if (table instanceof PartitionedSource partitioned) {
            Layout layout = partitioned.layout();
            files *= layout.partitioning().fields().stream().allMatch(path::hasKey)
                    ? 1
                    : partitioned.tablets().partitions().size();
            files *= layout.bucketing().isHashed()
                            && layout.bucketing().fields().stream().allMatch(path::hasKey)
                    ? 1
                    : partitioned.tablets().buckets().size();
        }
        return files;
    }

    private double pagesOf(List<? extends Split> splits) {
        return splits.stream()
                .mapToDouble(split -> Math.ceil((double) split.rowCount() / table.rowsPerPage()))
                .sum();
    }

    /** The expected number of distinct pages that hold this many uniformly distributed rows. */
    private static double touched(double rows, double pages) {
        return pages * -Math.expm1(-rows / pages);
    }
}
