package dev.tenon.catalog.source;

import java.util.Set;

/** Reads the rows whose keys lie in the {@link KeyRanges} that it is given for splits. */
public interface IndexReader extends TableReader {
    Work work();

    /**
     * What a reader has done so far.
     *
     * @param probes one for each range and sorted file that may have held it
     * @param fetches the rows that were read from the table after an index had found them
     * @param partitions the ids of those that were probed
     */
    record Work(long probes, long fetches, long pages, Set<Integer> partitions) {}
}
