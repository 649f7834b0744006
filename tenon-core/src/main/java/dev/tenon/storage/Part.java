package dev.tenon.storage;

import dev.tenon.catalog.layout.Tablet;

/** An immutable set of rows of one tablet: a data file, or a segment in memory. It is the unit that a change rewrites. */
public interface Part {
    /** The {@link #fullness} of a part at its target size. */
    double FULL = 1;

    /** The {@linkplain dev.tenon.catalog.Table#ADDRESS address} of a row of a part. */
    static long address(int part, long row) {
        return (long) part << Integer.SIZE | row;
    }

    /** Identifies the part within its table. */
    int number();

    Tablet tablet();

    long rowCount();

    /** Its size as a fraction of the size at which a writer starts a new part. */
    double fullness();
}
