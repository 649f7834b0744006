package dev.tenon.catalog.source;

import java.util.Set;

/** Reads rows through an index. Its splits are {@link KeyRanges}. */
public interface IndexReader extends TableReader {
    Counters counters();

    /**
     * A reader's counters so far.
     *
     * @param probes one for each pair of a key range and a sorted file that was searched for it
     * @param fetches the rows that were read from the table after a secondary index had found them
     * @param partitions the ids of the partitions that were probed
     */
    record Counters(long probes, long fetches, long pages, Set<Integer> partitions) {}
}
