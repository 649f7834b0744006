package dev.tenon.catalog.source;

import dev.tenon.catalog.Index;

/** A table whose indexes are sorted files, and which is read by pages. */
public interface PagedSource extends IndexedSource {
    /** How many sorted files, on average, each tablet that is searched for a key makes the reader look into. */
    double searchesPerTablet(Index index);

    /** The rows in the least piece of a column that can be read. */
    int rowsPerPage();
}
