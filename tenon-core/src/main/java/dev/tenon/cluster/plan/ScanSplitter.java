package dev.tenon.cluster.plan;

import dev.tenon.catalog.source.PartitionedSource;
import dev.tenon.catalog.source.RemoteSource;
import dev.tenon.catalog.source.Split;
import dev.tenon.cluster.task.PartitionFunction;
import dev.tenon.optimize.join.HashedColumns;
import dev.tenon.plan.physical.PhysicalScan;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Divides a table scan into split groups: one for each table split, or row ranges if there are too few splits to
 * balance.
 */
final class ScanSplitter {
    private static final int GROUPS_PER_TASK = 2;
    /** Longer splits are not divided, since a task has to skip the rows before its range. */
    private static final long MAX_DIVISIBLE_SPLIT_ROWS = 1L << 28;

    private ScanSplitter() {}

    static OpenFragment fragmentOf(PhysicalScan original, StageBuilder stages) {
        // A copy, since leaves are compared by identity.
        PhysicalScan scan = original.withRuntimeFilters(original.runtimeFilters());
        // Two queries to a server may return different row orders, so a remote table cannot be divided into ranges.
        if (scan.lookup() != null || scan.source() instanceof RemoteSource) {
            return OpenFragment.singleGroup(scan, scan.rows());
        }
        PartitionedSource bucketed = scan.source() instanceof PartitionedSource table
                        && table.layout().bucketing().isHashed()
                ? table
                : null;
        List<? extends Split> splits = scan.source().splits();
        List<Integer> kept = stages.runner().splitsToRead(scan);
        double rows = kept.stream()
                .mapToDouble(number -> splits.get(number).rowCount())
                .sum();
        double rowsPerTask = stages.sizing().rowsPerTask(rows);
        List<SplitGroup> groups = new ArrayList<>();
        for (int number : kept) {
            Split split = splits.get(number);
            int partition = bucketed == null ? 0 : bucketed.tabletOf(split).bucket();
            int rangeCount = rowsPerTask >= rows || split.rowCount() > MAX_DIVISIBLE_SPLIT_ROWS
                    ? 1
                    : (int) Math.max(
                            1,
                            Math.min(
                                    (double) split.rowCount(),
                                    Math.ceil(split.rowCount() * GROUPS_PER_TASK / rowsPerTask)));
            for (int range = 0; range < rangeCount; range++) {
                // The count may be an estimate, so the last range has no end.
                long to = range == rangeCount - 1 ? Long.MAX_VALUE : split.rowCount() * (range + 1) / rangeCount;
                groups.add(SplitGroup.of(
                        scan,
                        new InputSplit.RowRange(number, split.rowCount() * range / rangeCount, to),
                        partition,
                        (double) split.rowCount() / rangeCount,
                        ""));
            }
        }
        if (groups.isEmpty()) {
            groups.add(new SplitGroup(0, 0, "", Map.of()).withSplits(scan, List.of()));
        }
        OutputPartitioning partitioning = bucketed == null
                ? null
                : new OutputPartitioning(
                        PartitionFunction.of(bucketed.definition()),
                        HashedColumns.of(scan, bucketed.layout().bucketing()));
        return new OpenFragment(scan, groups, partitioning, Math.min(rows, scan.rows()));
    }
}
