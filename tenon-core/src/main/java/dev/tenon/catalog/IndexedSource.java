package dev.tenon.catalog;

import dev.tenon.memory.Reservation;
import java.util.List;

/** A table that can find rows by their keys, without a scan. */
public interface IndexedSource extends TableSource {
    List<Index> indexes();

    /** As {@link #newReader}, but the reader's splits are {@link KeyRanges} of the index. */
    IndexReader newIndexReader(Index index, List<Integer> fields, Reservation memory);

    /** How many sorted files, on average, each cell that is searched for a key makes the reader look into. */
    double searchesPerCell(Index index);

    /** The rows in the least piece of a column that can be read. */
    int rowsPerPage();
}
