package dev.tenon.catalog.source;

import dev.tenon.catalog.Index;
import dev.tenon.memory.Reservation;
import java.util.List;

/** A table that can find rows by their keys, without a scan. */
public interface IndexedSource extends TableSource {
    List<Index> indexes();

    /** As {@link #newReader}, but the reader's splits are {@link KeyRanges} of the index. */
    IndexReader newIndexReader(Index index, List<Integer> fields, Reservation memory);
}
