package dev.tenon.catalog.source;

import dev.tenon.catalog.Index;

/** A stored table: its indexes are sorted files, and it is read in pages. The cost model uses these figures. */
public interface PagedSource extends IndexedSource {
    /** The average number of sorted files that a lookup must search in one tablet. */
    double searchesPerTablet(Index index);

    /** The rows in a page, which is the smallest unit of a column that can be read. */
    int rowsPerPage();
}
