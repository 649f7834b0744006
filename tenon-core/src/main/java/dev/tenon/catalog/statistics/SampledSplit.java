package dev.tenon.catalog.statistics;

import dev.tenon.catalog.source.Split;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The part that one split has in a table's sample. The sample is stratified: each partition gives rows in proportion to
 * its size, from some of its splits, so every sampled row stands for equally many of the table.
 *
 * @param step only every so many blocks of {@link #BLOCK_ROWS} rows are read, from {@code firstBlock} on
 * @param rate the probability with which a row of those is selected
 */
record SampledSplit(Split split, int step, int firstBlock, double rate) {
    static final int BLOCK_ROWS = 2048;
    /** A compressed text file is one split, however long. */
    static final int MAX_ROWS = 1 << 17;

    /** Each split costs a pass over its pages, so a table without partitions gives this many, unless they are small. */
    private static final int MIN_SPLITS = 4;
    /** Each split may have a file to open. More partitions than this are sampled in groups of neighbors. */
    private static final int MAX_SPLITS = 256;
    /** Small splits are taken until they have this many rows together. */
    private static final int MIN_SCANNED_ROWS = 1 << 18;
    /** Bounds the pages that are decoded, to some tens of milliseconds for a column. */
    private static final int MAX_SCANNED_BLOCKS = 1024;

    /** The splits of a sample of about {@code rows} rows, partition by partition. */
    static List<SampledSplit> choose(List<? extends Split> splits, int rows) {
        long total = rowsOf(splits);
        long wanted = Math.max(MIN_SPLITS, Math.min(MAX_SPLITS, (long) MIN_SCANNED_ROWS * splits.size() / total));
        List<List<Split>> strata = strata(splits);
        List<List<Split>> chosen = strata.stream()
                .map(stratum -> evenlySpaced(stratum, (wanted * stratum.size() + splits.size() - 1) / splits.size()))
                .toList();
        int count = chosen.stream().mapToInt(List::size).sum();
        int maxBlocks = MAX_SCANNED_BLOCKS / Math.max(1, count);
        List<SampledSplit> sampled = new ArrayList<>();
        for (int stratum = 0; stratum < strata.size(); stratum++) {
            double scanned = chosen.get(stratum).stream()
                    .mapToDouble(split -> (double) usableRows(split) / stepOf(split, maxBlocks))
                    .sum();
            double rate = rows * ((double) rowsOf(strata.get(stratum)) / (double) total) / Math.max(1, scanned);
            for (Split split : chosen.get(stratum)) {
                int step = stepOf(split, maxBlocks);
                // Staggered, so that the sample of sorted files has their ends as well as their starts.
                sampled.add(new SampledSplit(split, step, sampled.size() % step, rate));
            }
        }
        return sampled;
    }

    /** Whether the block of this row of the split is read. */
    boolean reads(int row) {
        return row / BLOCK_ROWS % step == firstBlock;
    }

    private static List<List<Split>> strata(List<? extends Split> splits) {
        Map<Object, List<Split>> partitions = new LinkedHashMap<>();
        splits.forEach(split -> partitions
                .computeIfAbsent(split.partition(), unused -> new ArrayList<>())
                .add(split));
        List<List<Split>> strata = new ArrayList<>();
        long index = 0;
        for (List<Split> partition : partitions.values()) {
            if (index++ * MAX_SPLITS / partitions.size() >= strata.size()) {
                strata.add(new ArrayList<>());
            }
            strata.get(strata.size() - 1).addAll(partition);
        }
        return strata;
    }

    private static List<Split> evenlySpaced(List<Split> splits, long wanted) {
        int count = (int) Math.min(splits.size(), wanted);
        return IntStream.range(0, count)
                .mapToObj(index -> splits.get((int) ((2L * index + 1) * splits.size() / (2L * count))))
                .toList();
    }

    private static int stepOf(Split split, int maxBlocks) {
        return 1 + Math.max(0, usableRows(split) - 1) / (maxBlocks * BLOCK_ROWS);
    }

    private static int usableRows(Split split) {
        return (int) Math.min(split.rowCount(), MAX_ROWS);
    }

    private static long rowsOf(List<? extends Split> splits) {
        return Math.max(1, splits.stream().mapToLong(Split::rowCount).sum());
    }
}
